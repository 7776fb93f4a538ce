import { Editor } from "@tiptap/core";
import StarterKit from "@tiptap/starter-kit";
import Quill from "quill";
import "quill/dist/quill.snow.css";

document.body.innerHTML = '<div id="quill"><h1>Old <b>text</b></h1><p>More</p></div><div id="tiptap"></div>';
const quill = new Quill("#quill", { theme: "snow" });
quill.root.ariaLabel = "Quill";
const tiptap = new Editor({
  element: document.querySelector("#tiptap"),
  extensions: [StarterKit],
  content: "<p>Old <b>text</b></p><p>More</p>",
  editorProps: { attributes: { "aria-label": "Tiptap" } },
});
window.state = () => [quill.getText().replace(/\n$/, ""), tiptap.getText({ blockSeparator: "\n" })];
