// All that the user has chosen. It lives in the address, so a view can be reloaded and passed on.

let saving = false;

export function loadState() {
  const empty = { panels: [], selections: [] };
  try {
    const stored = { ...empty, ...JSON.parse(decodeURIComponent(location.hash.slice(1))) };
    const panels = stored.panels.filter((panel) => typeof panel?.kind === "string");
    return { ...stored, panels, selections: stored.selections.filter((selection) => selection?.ranges) };
  } catch {
    return empty;
  }
}

/** Browsers limit how often the address may change, so this waits a little. */
export function saveState(state) {
  if (saving) {
    return;
  }
  saving = true;
  setTimeout(() => {
    saving = false;
    history.replaceState(null, "", `#${encodeURIComponent(JSON.stringify(state))}`);
  }, 300);
}
