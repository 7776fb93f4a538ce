import { javascript } from "@codemirror/lang-javascript";
import ace from "ace-builds";
import "ace-builds/src-noconflict/mode-javascript.js";
import { EditorView, basicSetup } from "codemirror";
import * as monaco from "monaco-editor/editor.js";
import "monaco-editor/features/register.all.js";

document.body.innerHTML = "<style>body>div,.cm-editor{height:150px}</style><div></div><div></div><div></div>";
const [first, second, third] = document.querySelectorAll("div");
const old = "let old = 1;";
const named = EditorView.contentAttributes.of({ "aria-label": "CodeMirror" });
const mirror = new EditorView({ parent: first, doc: old, extensions: [basicSetup, javascript(), named] });
const aceEditor = ace.edit(second, { value: old, mode: "ace/mode/javascript", useWorker: false });
second.querySelector("textarea").ariaLabel = "Ace";
window.MonacoEnvironment = { getWorker: () => new Worker("data:text/javascript,") };
const monacoEditor = monaco.editor.create(third, { value: old, ariaLabel: "Monaco" });
window.state = () => [mirror.state.doc.toString(), aceEditor.getValue(), monacoEditor.getValue()];
