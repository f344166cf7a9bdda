// Works out a game's rules, start, notation and result from its tags, and puts the other tags into their standard form.
import { CONSTANTS } from "./kernel.js";
import { Position } from "./position.js";
import { formatRules, InputError, NO_RESULT, notationsFor, parseRules, RESULTS, SIDES, winFor } from "./rules.js";
import { collapseWhitespace } from "./text-format.js";

// The accepted ways to write each result, in lower case.
const RESULT_FORMS = [
  ["*", "?", ""],
  ["1-0", "x"],
  ["0-1", "o"],
  ["1/2-1/2", "½-½", "draw"],
];

// A tag may have any name, so this ignores the properties that every object inherits, such as "constructor".
function ownProperty(object, name) {
  return Object.hasOwn(object, name) ? object[name] : undefined;
}

// Returns a map of the tags under their standard names, such as "X" for "White". The values of a repeated tag are
// joined, and empty tags are dropped.
function normaliseTags(pairs) {
  const tags = new Map();
  for (const [writtenName, value] of pairs) {
    const name = ownProperty(CONSTANTS.tags.known, writtenName.toLowerCase()) ?? writtenName;
    const values = new Set([tags.get(name), collapseWhitespace(value)]);
    tags.set(name, [...values].filter(Boolean).join("; "));
  }
  for (const [name, value] of [...tags]) {
    const standardName = ownProperty(CONSTANTS.tags.aliases, name.toLowerCase().replaceAll("_", ""));
    if (standardName && !tags.has(standardName)) {
      tags.set(standardName, value);
      tags.delete(name);
    }
  }
  return new Map([...tags].filter(([, value]) => value));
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

// Parses a Result tag, which may also be the winner's name. Any other text is kept in `tags`, as ResultText.
function parseResultTag(text, tags) {
  const normalised = text.toLowerCase().replace("–", "-");
  const namedWinner = SIDES.findIndex((side) => tags.get(side)?.toLowerCase() === normalised);
  if (namedWinner >= 0 && !RESULTS.includes(normalised)) return winFor(namedWinner);
  const result = RESULT_FORMS.findIndex((forms) => forms.includes(normalised));
  if (result >= 0) return result;
  tags.set("ResultText", text);
  return NO_RESULT;
}

// Returns the argument for `new Game`, given the tags as pairs of a name and a value. Its `notation` is undefined
// unless a tag names one. Throws an InputError for bad rules, a bad starter or notation, or an impossible position.
export function gameSettingsFromTags(pairs, defaultRules) {
  const tags = normaliseTags(pairs);
  const { Result = "", Variant, First = "X", FEN = "", Notation } = Object.fromEntries(tags);
  for (const name of CONSTANTS.tags.structural) tags.delete(name);
  normaliseDate(tags);

  const rules = Variant === undefined ? defaultRules : parseRules(Variant);
  const starter = "XO".indexOf(First.toUpperCase());
  if (starter < 0) throw new InputError(`the tag First must be X or O, not ${First}`);
  const notation = notationsFor(rules).find(({ name }) => name === Notation?.toLowerCase());
  if (Notation && !notation) throw new InputError(`unknown notation ${Notation}`);
  const ufen = FEN === "startpos" ? "" : FEN;
  if (!Position.start(rules, starter, ufen)) {
    throw new InputError(`this position is not valid UFEN, or cannot arise under ${formatRules(rules)} rules`);
  }
  return { rules, starter, ufen, notation, statedResult: parseResultTag(Result, tags), tags };
}
