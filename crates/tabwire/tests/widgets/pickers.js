import flatpickr from "flatpickr";
import "flatpickr/dist/flatpickr.css";
import { createElement } from "react";
import { createRoot } from "react-dom/client";
import Select from "react-select";
import TomSelect from "tom-select";
import "tom-select/dist/css/tom-select.css";

const countries = Array.from({ length: 200 }, (_, at) => `<option value="c${at}">Country ${at}</option>`);
document.body.innerHTML = `<input id="arrival" aria-label="Arrival"><input id="departure" aria-label="Departure">
  <label for="country">Country</label><select id="country">${countries.join("")}</select><div id="flavour"></div>`;
const pickers = [flatpickr("#arrival", { defaultDate: "2027-03-01" }), flatpickr("#departure", { allowInput: true })];
const country = new TomSelect("#country");
let flavour;
const options = ["Vanilla", "Mint"].map((label) => ({ label, value: label.toLowerCase() }));
createRoot(document.querySelector("#flavour")).render(createElement(Select, { "aria-label": "Flavour", options, onChange: (option) => (flavour = option.value) }));
window.state = () => [...pickers.map((picker) => picker.formatDate(picker.selectedDates[0], "Y-m-d")), country.getValue(), flavour];
