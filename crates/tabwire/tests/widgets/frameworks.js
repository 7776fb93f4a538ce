import IMask from "imask";
import { createElement as h, useState } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { createApp } from "vue/dist/vue.esm-browser.prod.js";

document.body.innerHTML = '<div id="react"></div><div id="vue"></div><label>Phone <input id="phone"></label>';
let react;
function Form() {
  const [form, setForm] = useState({ name: "old", size: "S", news: false });
  const bind = (key, property = "value") => ({ [property]: form[key], onChange: (event) => setForm({ ...form, [key]: event.target[property] }) });
  react = form;
  return h(
    "form",
    null,
    h("input", { "aria-label": "React name", ...bind("name") }),
    h("input", { "aria-label": "React fixed", value: "fixed", onChange() {} }),
    h("select", { "aria-label": "React size", ...bind("size") }, h("option", null, "S"), h("option", null, "L")),
    h("input", { "aria-label": "React news", type: "checkbox", ...bind("news", "checked") }),
  );
}
flushSync(() => createRoot(document.querySelector("#react")).render(h(Form)));
const template = '<input aria-label="Vue name" v-model="name"><input aria-label="Vue lazy" v-model.lazy="lazy">';
const vue = createApp({ template, data: () => ({ name: "old", lazy: "old" }) }).mount("#vue");
const phone = IMask(document.querySelector("#phone"), { mask: "(000) 000-0000", lazy: false });
window.state = () => [react.name, vue.name, vue.lazy, phone.unmaskedValue, react.size, react.news];
