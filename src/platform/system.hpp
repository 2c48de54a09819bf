// The operating system's own headers, for the sources of this folder alone.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <csignal>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <direct.h>
#include <io.h>
#include <process.h>
#include <windows.h>
#else
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
extern char** environ;  // NOLINT(readability-redundant-declaration): only glibc declares it.
#endif

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace spur::platform {

inline constexpr int kNewFileMode = 0666;
inline constexpr int kStandardInput = 0;
inline constexpr int kStandardOutput = 1;
inline constexpr int kStandardError = 2;

}  // namespace spur::platform
