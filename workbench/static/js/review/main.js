import "./keys.js";
import "./pointer.js";
import { begin } from "./queue.js";

begin();
