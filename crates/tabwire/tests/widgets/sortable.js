import Sortable from "sortablejs";

const items = "<li>A</li><li>B</li><li>C</li>";
document.body.innerHTML = `<style>li{padding:12px}</style><ul id="native">${items}</ul><ul id="pointer">${items}</ul>`;
const lists = [...document.querySelectorAll("ul")];
for (const list of lists) Sortable.create(list, { animation: 150, forceFallback: list.id === "pointer" });
window.state = () => lists.map((list) => list.textContent);
