// The limits of a panel's values. An end that is null follows the data.

import { entry } from "./controls.js";
import { Question } from "./server.js";
import { formatForTyping } from "./units.js";

/** Describes the two fields in which they are typed. */
export function limitEntries(panel) {
  const { state, shown, values } = panel;
  const text = (value) => (shown && Number.isFinite(value) ? formatForTyping(value, shown.unit) : "");
  return ["Lower", "Upper"].map((name, end) => ({
    name: `${name} limit`,
    make: entry,
    value: text(state.limits?.[end]),
    placeholder: text([values?.low, values?.high][end]),
    onChange: (typed) => setLimit(panel, end, typed),
  }));
}

/** Resolves with a message if the text is no such limit. The server reads it, as the command line would. */
async function setLimit(panel, end, text) {
  const request = { text, unit: panel.shown?.unit ?? "" };
  const { value = null, error } = text === "" ? {} : await new Question("value", request, `limit ${end}`).done;
  const limits = (panel.state.limits ?? [null, null]).with(end, value);
  if (error || (value !== null && !Number.isFinite(value))) {
    return error ?? "A limit must be finite.";
  }
  if (!limits.includes(null) && limits[0] >= limits[1]) {
    return "The lower limit must lie below the upper one.";
  }
  if (panel.state.scale === "log" && value !== null && value <= 0) {
    return "A log scale needs limits above zero.";
  }
  panel.change({ limits: limits.every((each) => each === null) ? undefined : limits });
}
