// Works out a game's rules, start, notation and result from its tags, and puts the other tags into their standard form.
// The kernel reads each tag and interprets its value, as it does for the library.
import { CONSTANTS, callForText, callKernel, kernel } from "./kernel.js";
import { Position } from "./position.js";
import { formatRules, InputError, notationsFor, parseRules, parseWithKernel, SIDES } from "./rules.js";
import { collapseWhitespace } from "./text-format.js";

// A tag called Position is a start position only if it has the nine parts of one.
const POSITION_PARTS = 9;

// A tag may have any name, so this ignores the properties that every object inherits, such as "constructor".
function ownProperty(object, name) {
  return Object.hasOwn(object, name) ? object[name] : undefined;
}

// Returns the name and the value of a tag such as [X "Ada"].
export function readTagPair(text) {
  const [name, ...words] = callForText(kernel.readTagPair, text).split(" ");
  return [name, collapseWhitespace(words.join(" "))];
}

// Returns a map from the standard name of each tag, such as "X" for "White", to a list of its different values.
function groupTags(pairs) {
  const tags = new Map();
  for (const [writtenName, value] of pairs) {
    const name = ownProperty(CONSTANTS.tags.known, writtenName.toLowerCase().replace(/[:=]+$/, "")) ?? writtenName;
    tags.set(name, [...new Set([...(tags.get(name) ?? []), value])].filter(Boolean));
  }
  for (const [name, values] of [...tags]) {
    const standardName = ownProperty(CONSTANTS.tags.aliases, name.toLowerCase().replaceAll("_", ""));
    const isOtherPosition = standardName === "FEN" && values.join().split("/").length < POSITION_PARTS;
    if (!standardName || tags.has(standardName) || isOtherPosition) continue;
    tags.set(standardName, values);
    tags.delete(name);
  }
  return tags;
}

// Writes a date as "2026.03.14". One in another form moves to the tag DateText, because the library would rewrite it.
function normaliseDate(tags) {
  const date = tags.get("Date");
  const match = date?.match(/^([\d?]{4})[-./]([\d?]{2})[-./]([\d?]{2})$/);
  if (match) {
    tags.set("Date", match.slice(1).join("."));
  } else if (date && date !== "?") {
    tags.set("DateText", date);
    tags.delete("Date");
  }
}

// Returns the results that the values of Result state. Any that is not understood is kept in `tags`, as ResultText.
// So is one which says that the game was not played.
function parseResults(values, players, tags) {
  const results = values.map((value) => callKernel(kernel.parseResult, value.normalize("NFD"), ...players));
  const keptText = values.find((value, index) => results[index] < 0 || callKernel(kernel.isUnplayedText, value));
  if (keptText && !tags.has("ResultText")) tags.set("ResultText", keptText);
  return results.filter((result) => result > 0);
}

function parseNotation(text) {
  const name = text.toLowerCase().replace(/[_\p{Pd}]/gu, "-");
  if (!notationsFor(0).some((notation) => notation.name === name)) throw new InputError(`unknown notation ${text}`);
  return name;
}

// Returns the argument for `new Game`, given the tags as pairs of a name and a value, and the `defaults` for the rules
// and the starter. It also has the `results` that the tags state, and its `notation` is undefined unless they name one.
// Throws an InputError for bad rules, a bad starter or notation, or an impossible position.
export function gameSettingsFromTags(pairs, defaults) {
  const grouped = groupTags(pairs);
  const freeTags = [...grouped].filter(([name, values]) => values.length && !CONSTANTS.tags.structural.includes(name));
  const tags = new Map(freeTags.map(([name, values]) => [name, values.join("; ")]));
  normaliseDate(tags);
  const [unreadableName, advice] = CONSTANTS.tags.notRepaired;
  if (tags.get(unreadableName) === advice) throw new InputError(`this game could not be read: ${advice}`);

  const valuesOf = (name) => (grouped.get(name) ?? []).filter((value) => value !== "?");
  function meaningOf(name, parse) {
    const meanings = [...new Set(valuesOf(name).map(parse))];
    if (meanings.length > 1) throw new InputError(`${name} is given twice, with different values`);
    return meanings[0];
  }
  const players = SIDES.map((side) => (tags.get(side) ?? "").normalize("NFD"));
  const parseStarter = (text) => parseWithKernel(kernel.parseStarter, text.normalize("NFD"), ...players);
  const rules = meaningOf("Variant", parseRules) ?? defaults.rules;
  const starter = meaningOf("First", parseStarter) ?? defaults.starter;
  const notationName = meaningOf("Notation", parseNotation);
  const ufen = meaningOf("FEN", (text) => text.replace(/^startpos$/i, "")) ?? "";
  if (!Position.start(rules, starter, ufen)) {
    throw new InputError(`this position is not valid UFEN, or cannot arise under ${formatRules(rules)} rules`);
  }
  const notation = notationsFor(rules).find(({ name }) => name === notationName);
  return { rules, starter, ufen, notation, results: parseResults(valuesOf("Result"), players, tags), tags };
}
