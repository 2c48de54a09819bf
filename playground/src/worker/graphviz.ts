// A bundle of its own, which is loaded for the first picture.
export { instance } from "@viz-js/viz";
