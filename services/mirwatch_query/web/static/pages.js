// Every page works without this script. It adds completion, saving figures and live status.
import { addCompletion } from "./completion.js";
import { saveFigure } from "./saving.js";

const REFRESH_MILLISECONDS = 2000;

document.querySelectorAll("input[data-complete]").forEach(addCompletion);

document.addEventListener("click", ({ target }) => {
  if (target.dataset.save) saveFigure(target.closest("figure"), target.dataset.save);
  closeMenus((menu) => !menu.querySelector("summary").contains(target));
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus(() => true));

function closeMenus(isDue) {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = !isDue(menu);
}

// Blank fields stay out of the address.
document.addEventListener("formdata", ({ target, formData }) => {
  if (target.method !== "get") return;
  const filled = [...formData].filter(([, value]) => value !== "");
  for (const name of [...formData.keys()]) formData.delete(name);
  for (const [name, value] of filled) formData.append(name, value);
});

// <form data-busy="Uploading…"> says so on its button once it is sent.
document.addEventListener("submit", ({ target, submitter }) => {
  if (!target.dataset.busy || !submitter) return;
  const label = submitter.textContent;
  submitter.textContent = target.dataset.busy;
  addEventListener("pagehide", () => (submitter.textContent = label), { once: true });
});

// An element with an id and data-live follows the server's copy of the page.
const live = [...document.querySelectorAll("[data-live]")];
const served = new Map(live.map((region) => [region, region.innerHTML]));

async function refresh() {
  const response = document.hidden ? null : await fetch(location.href).catch(() => null);
  if (response?.ok) {
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const region of live) {
      const fresh = page.getElementById(region.id);
      if (!fresh || fresh.innerHTML === served.get(region)) continue;
      served.set(region, fresh.innerHTML);
      region.replaceChildren(...fresh.childNodes);
    }
  }
  setTimeout(refresh, REFRESH_MILLISECONDS);
}
if (live.length) setTimeout(refresh, REFRESH_MILLISECONDS);
