import "@shoelace-style/shoelace/dist/shoelace.js";
import "@shoelace-style/shoelace/dist/themes/light.css";

document.body.innerHTML = `<sl-input label="Nickname"></sl-input><sl-textarea label="About" rows="1"></sl-textarea>
  <sl-checkbox>Remember</sl-checkbox><sl-switch>Alerts</sl-switch>
  <sl-select label="Colour"><sl-option value="red">Red</sl-option><sl-option value="green">Green</sl-option></sl-select>
  <sl-radio-group label="Plan"><sl-radio value="a">Free</sl-radio><sl-radio value="b">Paid</sl-radio></sl-radio-group>
  <sl-tab-group><sl-tab slot="nav" panel="a">General</sl-tab><sl-tab slot="nav" panel="b">Advanced</sl-tab></sl-tab-group>
  <sl-range label="Volume"></sl-range><sl-details summary="Details">Hidden</sl-details>
  <sl-button id="review">Review</sl-button>
  <sl-dialog label="All correct?"><sl-button id="confirm" slot="footer">Confirm</sl-button></sl-dialog>`;
const one = (selector) => document.querySelector(selector);
let confirmed = false;
one("#review").addEventListener("click", () => one("sl-dialog").show());
one("#confirm").addEventListener("click", () => (confirmed = true));
window.state = () => [one("sl-input").value, one("sl-textarea").value, one("sl-checkbox").checked, one("sl-switch").checked, one("sl-select").value, confirmed];
