const KINDS = { mirna: "miRNA", disease: "Disease", word: "" };

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function option(row, id) {
  const papers = row.papers ? ` · ${row.papers.toLocaleString("en")}` : "";
  const hint = element("small", {}, KINDS[row.kind] + papers);
  return element("li", { id, role: "option" }, element("span", {}, row.text), hint);
}

// Makes an input a combobox, as in the ARIA Authoring Practices, over the `complete` query.
export function addCompletion(input, number) {
  const list = element("ul", { id: `completions-${number}`, role: "listbox", ariaLabel: "Suggestions" });
  const frame = element("div", { className: "completing" });
  input.replaceWith(frame);
  frame.append(input, list);
  Object.assign(input, { role: "combobox", autocomplete: "off", ariaAutoComplete: "list" });
  input.setAttribute("aria-controls", list.id);
  let active = -1;

  function show(rows) {
    list.replaceChildren(...rows.map((row, index) => option(row, `${list.id}-${index}`)));
    list.hidden = !rows.length;
    input.ariaExpanded = String(!list.hidden);
    activate(-1);
  }

  function activate(index) {
    active = index;
    [...list.children].forEach((each, at) => (each.ariaSelected = String(at === index)));
    input.setAttribute("aria-activedescendant", list.children[index]?.id ?? "");
  }

  function choose(chosen) {
    input.value = chosen.firstChild.textContent;
    show([]);
    input.dispatchEvent(new Event("change", { bubbles: true }));
    if (input.type === "search") input.form.requestSubmit();
  }

  input.addEventListener("input", async () => {
    const q = input.value;
    if (q.trim().length < 2 || q.length > 100) return show([]);
    const asked = new URLSearchParams({ q, kind: input.dataset.complete });
    const response = await fetch(`/api/v1/complete?${asked}`).catch(() => null);
    const rows = response?.ok ? (await response.json()).rows : [];
    if (input.value === q && document.activeElement === input) show(rows);
  });

  input.addEventListener("keydown", (event) => {
    const count = list.children.length;
    if (!count) return;
    if (event.key === "ArrowDown") activate((active + 1) % count);
    else if (event.key === "ArrowUp") activate((active < 1 ? count : active) - 1);
    else if (event.key === "Enter" && active >= 0) choose(list.children[active]);
    else if (event.key === "Escape") show([]);
    else return;
    event.preventDefault();
  });

  input.addEventListener("blur", () => show([]));
  list.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus
  list.addEventListener("click", (event) => {
    event.preventDefault(); // or the label around it would take the click
    const chosen = event.target.closest("li");
    if (chosen) choose(chosen);
  });
  show([]);
}
