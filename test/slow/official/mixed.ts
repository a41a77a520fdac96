import image from "./image.js";
import resource from "./resource.js";
import text from "./text.js";

export default () => [...text(), ...image(), ...resource()];
