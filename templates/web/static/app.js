// Every page works without this. It adds the menu, live progress, printing, and the tree's zoom.
"use strict";

const one = (selector, root = document) => root.querySelector(selector);
const each = (selector, act) => document.querySelectorAll(selector).forEach(act);
const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

function button(selector, act) {
  each(selector, (element) => {
    element.hidden = false;
    element.addEventListener("click", () => act(element));
  });
}

button("[data-back]", () => history.back());
button("[data-print]", () => print());
button(".menu", (menu) => (menu.ariaExpanded = String(menu.ariaExpanded !== "true")));

each("[data-sure]", (element) =>
  element.addEventListener("click", (event) => confirm(element.dataset.sure) || event.preventDefault()),
);

each("[data-most]", (input) =>
  input.addEventListener("change", () =>
    input.setCustomValidity(input.files[0]?.size > input.dataset.most ? input.dataset.tooLarge : ""),
  ),
);

// A second click while a file is on its way would import it twice.
each("form[method=post]", (form) => {
  form.addEventListener("submit", (event) => (form.ariaBusy === "true" ? event.preventDefault() : (form.ariaBusy = "true")));
  addEventListener("pageshow", () => (form.ariaBusy = "false"));
});

// Mistakes in the rules are told by their line.
each("[data-line]", (text) => {
  const place = one("[data-line-of]");
  const show = () => (place.textContent = `${place.dataset.lineOf} ${text.value.slice(0, text.selectionStart).split("\n").length}`);
  for (const type of ["keyup", "click"]) text.addEventListener(type, show);
});

each("[data-progress]", async (card) => {
  for (let wait = 60; ; wait = Math.min(wait * 1.3, 700)) {
    await pause(wait);
    const job = await fetch(card.dataset.progress).then((reply) => reply.json()).catch(() => null);
    if (job && !job.is_done) {
      one("[role=status]", card).textContent = [job.progress, job.seconds > 2 && `${job.seconds} s`].filter(Boolean).join(" · ");
      continue;
    }
    location.replace(location.href.split("#")[0]);
    await pause(1500); // Still here, so it was a download.
    one("progress", card).value = 1;
    one("[role=status]", card).textContent = card.dataset.done;
    return;
  }
});

each("#tree", (tree) => {
  const canvas = () => one(".canvas", tree);
  const size = () => one("svg", canvas()).viewBox.baseVal;
  const fitting = () => Math.min((canvas().clientWidth - 8) / size().width, (innerHeight * 0.74) / size().height, 1.5);
  let scale = Math.max(fitting(), 0.75);

  function zoom(factor) {
    const view = canvas(), before = scale;
    const [x, y] = [view.scrollLeft + view.clientWidth / 2, view.scrollTop + view.clientHeight / 2];
    scale = factor ? Math.min(Math.max(scale * factor, fitting() / 2), 4) : fitting();
    one("svg", view).setAttribute("width", size().width * scale);
    one("svg", view).setAttribute("height", size().height * scale);
    view.scrollTo((x * scale) / before - view.clientWidth / 2, (y * scale) / before - view.clientHeight / 2);
    one("[data-zooming]", tree).hidden = false;
  }

  function centre(node) {
    const [view, box] = [canvas().getBoundingClientRect(), node.getBoundingClientRect()];
    canvas().scrollBy(box.left + box.width / 2 - view.left - view.width / 2, box.top + box.height / 2 - view.top - view.height / 2);
  }

  async function toggle(link) {
    const address = link.href.baseVal, id = link.closest(".node").id;
    let reply;
    tree.ariaBusy = "true";
    while ((reply = await fetch(address)).status === 202) await pause(100);
    const fresh = one("#tree", new DOMParser().parseFromString(await reply.text(), "text/html"));
    if (!fresh) return location.assign(address);
    tree.replaceChildren(...fresh.childNodes);
    tree.ariaBusy = "false";
    history.replaceState(null, "", address);
    zoom(1);
    centre(one(`#${id}`));
    one(`#${id} a`).focus({ preventScroll: true });
  }

  tree.addEventListener("click", (event) => {
    const control = event.target.closest("[data-zoom]"), link = event.target.closest(".node a");
    if (control) zoom(Number(control.dataset.zoom));
    if (!link?.href.baseVal) return;
    event.preventDefault();
    toggle(link);
  });
  tree.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoom(event.deltaY < 0 ? 1.1 : 0.9);
  }, { passive: false });
  zoom(1);
  centre(one(".node", tree));
});

// What is shown of one sheet must not be confirmed for another.
each("[data-rereading]", (form) => form.addEventListener("change", () => (form.nextElementSibling.hidden = true)));

// A correction that is not yet applied keeps its button in view.
each("[data-apply]", (place) =>
  place.closest("form").addEventListener("change", (event) => {
    event.currentTarget.classList.add("changed");
    one("button", place).classList.add("main");
  }),
);

// However long a result is, it is printed on one page.
each(".result", () => {
  const [pageHeight, main] = [1000, one("main")];
  addEventListener("beforeprint", () => {
    document.documentElement.classList.add("paper");
    for (let zoom = 1; zoom > 0.3 && main.getBoundingClientRect().height > pageHeight; zoom -= 0.04) main.style.zoom = zoom;
  });
  addEventListener("afterprint", () => {
    document.documentElement.classList.remove("paper");
    main.style.zoom = "";
  });
});
