// Shows SI values in units that give short numbers: µm, MeV or GV/m.

const PREFIXES = "afpnµm kMGTPE";
const ELEMENTARY_CHARGE = 1.602176634e-19;
const SPEED_OF_LIGHT = 299792458;

/** About 12 TeV. A larger energy is that of a field or a bunch. */
const MOST_JOULES_IN_EV = 2e-6;

/** Returns the unit without a prefix, for values of some size. */
export function baseOf(size, si) {
  if (si === "J" && size < MOST_JOULES_IN_EV) {
    return { symbol: "eV", factor: ELEMENTARY_CHARGE };
  }
  if (si === "kg m/s") {
    return { symbol: "eV/c", factor: ELEMENTARY_CHARGE / SPEED_OF_LIGHT };
  }
  return { symbol: si.replaceAll("^2", "²").replaceAll("^3", "³"), factor: 1 };
}

export function powerOfTen(exponent) {
  return `10${[...String(exponent)].map((sign) => (sign === "-" ? "⁻" : "⁰¹²³⁴⁵⁶⁷⁸⁹"[sign])).join("")}`;
}

/** Returns the `symbol` of the unit for values of some size, and its `factor` to SI. */
export function unitFor(size, si) {
  const base = baseOf(size, si);
  const decades = Math.log10(size / base.factor) + 1e-9;
  const thousands = !Number.isFinite(decades) || (si === "" && Math.abs(decades) < 3) ? 0 : Math.floor(decades / 3);
  if (thousands === 0) {
    return base;
  }
  const prefix = /^(eV|rad|[msACVTNJW])([/ ].*)?$/.test(base.symbol) && PREFIXES[PREFIXES.indexOf(" ") + thousands];
  return {
    symbol: prefix ? prefix + base.symbol : `${powerOfTen(3 * thousands)} ${base.symbol}`.trim(),
    factor: base.factor * 1000 ** thousands,
  };
}

export function digits(value, count) {
  return String(Number(value.toPrecision(count))).replace("-", "−");
}

/** Formats an SI value, such as "177.3 ps". JSON brings NaN and infinities as text. */
export function format(number, si, count = 4) {
  const value = Number(number);
  if (!Number.isFinite(value) || (si === "" && Number.isInteger(value) && Math.abs(value) < 1e12)) {
    return String(value);
  }
  const { symbol, factor } = unitFor(Math.abs(value), si);
  return `${digits(value / factor, count)} ${symbol.startsWith("10") ? "× " : ""}${symbol}`.trim();
}

/** Formats a value so that it can be typed in again. */
export function formatForTyping(value, si) {
  const text = format(value, si, 3);
  return text.includes("×") || text.length > 11 ? d3.format(".3~g")(value).replace("e+", "e") : text;
}

/** Formats a coordinate with enough digits to tell it from its neighbours. */
export function formatOnAxis(value, axis) {
  const cells = Math.abs(value / axis.spacing);
  return format(cells < 1e-9 ? 0 : value, axis.unit, Math.min(15, Math.max(4, Math.ceil(Math.log10(cells)) + 2) || 4));
}
