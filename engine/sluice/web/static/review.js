// Forms are sent from here, so that a refusal leaves what was typed in place.

const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
const reviewer = $("#reviewer");

async function send(url, fields) {
  let response;
  try {
    response = await fetch(url, { method: "POST", body: fields });
  } catch {
    return { error: "Sluice does not answer. Is `sluice review` still running?" };
  }
  const isJson = response.headers.get("content-type") === "application/json";
  return isJson ? response.json() : { error: await response.text() };
}

// The ranges that were left alone are not sent: some follow the others.
function fieldsOf(form) {
  const fields = new URLSearchParams(new FormData(form));
  if (form.dataset.recompute) {
    for (const input of $$(".range:not(.edited) input", form)) fields.delete(input.name);
  }
  fields.set("reviewer", reviewer.value);
  return fields;
}

function saveOnSubmit(form) {
  const words = $("textarea", form);
  const unsent = `unsent ${form.action}`;
  if (words && sessionStorage.getItem(unsent)) {
    words.value = sessionStorage.getItem(unsent);
    // The decision on the page may be someone else's, and these words may argue against it.
    for (const choice of $$("[type=radio]", form)) choice.checked = false;
  }
  words?.addEventListener("input", () => sessionStorage.setItem(unsent, words.value));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    const answer = await send(form.action, fieldsOf(form));
    $(".problem", form).textContent = answer.error ?? "";
    if (answer.error) {
      form.ariaBusy = "false";
      form.addEventListener("input", () => ($(".problem", form).textContent = ""), { once: true });
      return;
    }
    sessionStorage.removeItem(unsent);
    sessionStorage.setItem("news", answer.message);
    location.assign(answer.go);
  });
}

function showFieldsOfDecision(form) {
  for (const label of $$("[data-only]", form)) {
    label.hidden = label.dataset.only !== form.elements.decision.value;
    label.control.disabled = label.hidden;
  }
}

function focusNextField(form) {
  const { adjusted_saving: amount, rationale } = form.elements;
  (amount.disabled || amount.value ? rationale : amount).focus();
}

function recomputeOnInput(form, verdict) {
  let asked = 0;
  let adjustment = null;

  function show(answer) {
    adjustment = answer.adjustment;
    $("#result").hidden = false;
    $(".problem", form).textContent = answer.error ?? answer.objection;
    for (const cell of $$("[data-figure]")) {
      cell.textContent = answer.figures?.[cell.dataset.figure] ?? "–";
    }
    for (const range of $$(".range:not(.edited)", form)) {
      for (const [at, input] of $$("input", range).entries()) {
        input.value = answer.ranges?.[input.name]?.[at] ?? input.value;
      }
    }
    $("#correct").hidden = !answer.correctable;
    if (verdict) {
      $("#adjust").disabled = !adjustment;
      $("#beyond").hidden = Boolean(adjustment || answer.error);
    }
  }

  form.addEventListener("input", async ({ target }) => {
    if (!target.closest(".range")) return;
    target.closest(".range").classList.add("edited");
    const turn = ++asked;
    const answer = await send(form.dataset.recompute, fieldsOf(form));
    if (turn === asked) show(answer);
  });
  // Enter in a number should not save a correction.
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.closest(".range")) event.preventDefault();
  });
  form.addEventListener("reset", () => {
    asked++;
    $("#result").hidden = true;
    for (const range of $$(".edited", form)) range.classList.remove("edited");
  });
  $("#adjust")?.addEventListener("click", () => {
    verdict.elements.decision.value = "approved_with_adjustment";
    verdict.elements.adjusted_saving.value = adjustment;
    showFieldsOfDecision(verdict);
    focusNextField(verdict);
  });
}

async function openClause(event) {
  const link = event.target.closest("a[data-clause]");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const page = new DOMParser().parseFromString(await (await fetch(link.href)).text(), "text/html");
  $("#clause > div").replaceChildren(...$("main", page).children);
  $("#clause").showModal();
  $("#clause mark")?.scrollIntoView({ block: "center" });
}

function shortcut(event) {
  const { key, target, ctrlKey, metaKey, altKey } = event;
  const typing = target.matches("textarea, select, input:not([type=radio])");
  if (key === "Enter" && (ctrlKey || metaKey)) return target.form?.requestSubmit();
  if (key === "Escape" && typing) return target.blur();
  if (typing || ctrlKey || metaKey || altKey || $("#clause").open || !/^[a-z]$/i.test(key)) return;
  const letter = key.toLowerCase();
  const control = $(letter === "c" ? ".sheet a[data-clause]" : `[data-key=${letter}]`);
  if (!control) return;
  event.preventDefault();
  control.click();
  if (control.form) focusNextField(control.form);
}

function putOwnQueueFirst() {
  const queues = $$("[data-reviewer]");
  const own = queues.find((queue) => queue.dataset.reviewer === reviewer.value);
  if (own && own !== queues[0]) queues[0].before(own);
}

const chosen = sessionStorage.getItem("reviewer");
if ([...reviewer.options].some((option) => option.value === chosen)) reviewer.value = chosen;
reviewer.addEventListener("change", () => {
  sessionStorage.setItem("reviewer", reviewer.value);
  putOwnQueueFirst();
});
putOwnQueueFirst();

$("#news").textContent = sessionStorage.getItem("news") ?? "";
sessionStorage.removeItem("news");

$$("form[method=post]").forEach(saveOnSubmit);
const verdict = $("#verdict");
if (verdict) {
  verdict.addEventListener("change", () => showFieldsOfDecision(verdict));
  showFieldsOfDecision(verdict);
}
if ($("#trial")) recomputeOnInput($("#trial"), verdict);
document.addEventListener("click", openClause);
document.addEventListener("keydown", shortcut);
// The Back button may bring back a page whose draft has since changed.
addEventListener("pageshow", (event) => event.persisted && location.reload());
