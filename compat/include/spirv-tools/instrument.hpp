// The layout of the buffers that instrumented shaders use, under the names of SPIRV-Tools 2023.1.
// docs/instrumentation.md explains it. Offsets count 32-bit words unless a comment says otherwise.
#ifndef INCLUDE_SPIRV_TOOLS_INSTRUMENT_HPP_
#define INCLUDE_SPIRV_TOOLS_INSTRUMENT_HPP_

namespace spvtools {

// Bindings, in the descriptor set that the pass was given.
static const int kDebugOutputBindingStream = 0;
static const int kDebugInputBindingBindless = 1;
static const int kDebugInputBindingBuffAddr = 2;
static const int kDebugOutputPrintfStream = 3;

// An output buffer: flags, the count of words that shaders have claimed, and then the records.
static const int kDebugOutputFlagsOffset = 0;
static const int kDebugOutputSizeOffset = 1;
static const int kDebugOutputDataOffset = 2;

// For the host's own use: the added code does not read the flags.
enum kInstFlags : unsigned int {
  kInstBufferOOBEnable = 0x1,
};

// Every record begins with these.
static const int kInstCommonOutSize = 0;
static const int kInstCommonOutShaderId = 1;
static const int kInstCommonOutInstructionIdx = 2;
static const int kInstCommonOutStageIdx = 3;
static const int kInstCommonOutCnt = 4;

// Three words then name the invocation, in a way that depends on the stage.
static const int kInstVertOutVertexIndex = 4;
static const int kInstVertOutInstanceIndex = 5;
static const int kInstVertOutUnused = 6;

static const int kInstTessCtlOutInvocationId = 4;
static const int kInstTessCtlOutPrimitiveId = 5;
static const int kInstTessCtlOutUnused = 6;

static const int kInstTessEvalOutPrimitiveId = 4;
static const int kInstTessEvalOutTessCoordU = 5;
static const int kInstTessEvalOutTessCoordV = 6;

static const int kInstGeomOutPrimitiveId = 4;
static const int kInstGeomOutInvocationId = 5;
static const int kInstGeomOutUnused = 6;

static const int kInstFragOutFragCoordX = 4;
static const int kInstFragOutFragCoordY = 5;
static const int kInstFragOutUnused = 6;

static const int kInstCompOutGlobalInvocationIdX = 4;
static const int kInstCompOutGlobalInvocationIdY = 5;
static const int kInstCompOutGlobalInvocationIdZ = 6;

static const int kInstTaskOutGlobalInvocationIdX = 4;
static const int kInstTaskOutGlobalInvocationIdY = 5;
static const int kInstTaskOutGlobalInvocationIdZ = 6;

static const int kInstMeshOutGlobalInvocationIdX = 4;
static const int kInstMeshOutGlobalInvocationIdY = 5;
static const int kInstMeshOutGlobalInvocationIdZ = 6;

static const int kInstRayTracingOutLaunchIdX = 4;
static const int kInstRayTracingOutLaunchIdY = 5;
static const int kInstRayTracingOutLaunchIdZ = 6;

static const int kInstStageOutCnt = 7;

// An error's record goes on with one of these codes. 3 is not used.
static const int kInstValidationOutError = 7;
static const int kInstErrorBindlessBounds = 0;
static const int kInstErrorBindlessUninit = 1;
static const int kInstErrorBuffAddrUnallocRef = 2;
static const int kInstErrorBuffOOBUniform = 4;
static const int kInstErrorBuffOOBStorage = 5;
static const int kInstErrorBuffOOBUniformTexel = 6;
static const int kInstErrorBuffOOBStorageTexel = 7;
static const int kInstErrorMax = 7;

// The code decides what follows it.
static const int kInstBindlessBoundsOutDescIndex = 8;
static const int kInstBindlessBoundsOutDescBound = 9;
static const int kInstBindlessBoundsOutUnused = 10;
static const int kInstBindlessBoundsOutCnt = 11;

static const int kInstBindlessUninitOutDescIndex = 8;
static const int kInstBindlessUninitOutUnused = 9;
static const int kInstBindlessUninitOutUnused2 = 10;
static const int kInstBindlessUninitOutCnt = 11;

static const int kInstBindlessBuffOOBOutDescIndex = 8;
static const int kInstBindlessBuffOOBOutBuffOff = 9;
static const int kInstBindlessBuffOOBOutBuffSize = 10;
static const int kInstBindlessBuffOOBOutCnt = 11;

static const int kInstBuffAddrUnallocOutDescPtrLo = 8;
static const int kInstBuffAddrUnallocOutDescPtrHi = 9;
static const int kInstBuffAddrUnallocOutCnt = 10;

static const int kInstMaxOutCnt = 11;

// An input buffer is one array, from its start.
static const int kDebugInputDataOffset = 0;

// The descriptor table: where the directory of sizes is, and then the directory of lengths.
static const int kDebugInputBindlessInitOffset = 0;
static const int kDebugInputBindlessOffsetLengths = 1;

// The address table, in 64-bit elements: where the sizes are, and then the sorted addresses.
static const int kDebugInputBuffAddrLengthOffset = 0;
static const int kDebugInputBuffAddrPtrOffset = 1;

}  // namespace spvtools

#endif  // INCLUDE_SPIRV_TOOLS_INSTRUMENT_HPP_
