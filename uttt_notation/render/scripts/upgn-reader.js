// Reads games from text that the user pasted or the browser saved: UPGN, bare moves in any notation, or one position.
// tests/render/test_same_verdicts.py checks that the library reads such texts in the same way.
import { splitBareMoves, splitUpgn } from "./game-splitter.js";
import { Game } from "./game-tree.js";
import { callForText, callKernel, kernel } from "./kernel.js";
import { decodeText, findLexemes, PLAIN_TEXT_SYNTAX, UPGN_SYNTAX } from "./lexemes.js";
import { MovetextError, parseMovetext, UnreadableTextError } from "./movetext-parser.js";
import { detectNotations, notationOfRecord } from "./notation-detection.js";
import { defaultNotation, InputError, levelCount, notationsFor, SIDES } from "./rules.js";
import { gameSettingsFromTags, readTagPair } from "./tag-parser.js";

const UFEN = /^\s*([XO\d]+\/){8}[XO\d]+ [XO] \d.*\s*$/;
// A line that starts with a tag. One without quotes must have a well-known name.
const QUOTED_TAG_LINE = /^[ \t]*\[ *[\p{L}\d_][\p{L}\d_.+#=:-]*(\s*["“”„«»]|\s+['‘‚])/mu;
const UNQUOTED_TAG_LINE = /^[ \t]*\[(Event|Site|Date|Round|X|O|White|Black|Result|Variant|First|FEN) .+\]/m;
const NUMBERED_LINE = /^\s*\d+[.)]/m;
// In bare moves, the library passes over a line that starts like a comment in a program.
const REMARK_LINE = /^[ \t]*(#|\/\/|%).*/gm;
// An object of JSON would pass for a comment, and a list of games for one game.
const JSON_START = /^\s*(\[\s*)?\{\s*["'][^"']*["']\s*:|^\s*(\[\s*){2}(\[|["'])/;
const OTHER_LAYOUTS =
  "The board reads only UPGN and bare moves, so delete any other text. " +
  "JSON, tables and logs need the command uttt convert first.";
// An error at a word or a label shows other text, whereas most others are typing errors.
const WORD_OR_LABEL = /^(\p{L}{3}|[:=<])/u;
const LABEL = /\p{L}{2}:/u;
const SPACE = " ".charCodeAt(0);

// Returns whether at most half of the words of a text are moves in any notation.
function isProse(text) {
  const isMove = (word) => notationsFor(0).some(({ forms }) => forms.some((names) => names.includes(word)));
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+([-/][\p{L}\p{N}]+)*/gu) ?? [];
  return words.length > 0 && 2 * words.filter(isMove).length <= words.length;
}

// Without tags, UPGN differs from bare moves mainly in that a semicolon starts a comment.
function looksLikeUpgn(text) {
  if (QUOTED_TAG_LINE.test(text) || UNQUOTED_TAG_LINE.test(text)) return true;
  return NUMBERED_LINE.test(text) && (text.match(/;.*/g) ?? []).some(isProse);
}

// Returns bare moves without their remarks, and with spaces in place of the times and senders of a message.
function withoutHeadings(text) {
  return callForText(kernel.withoutHeadings, text, notationsFor(0).length) || text.replace(REMARK_LINE, "");
}

// A text in UTF-8, which is divided into records. A record is one game that has not been checked yet.
class SourceText {
  constructor(text) {
    this.isUpgn = looksLikeUpgn(text);
    this.syntax = this.isUpgn ? UPGN_SYNTAX : PLAIN_TEXT_SYNTAX;
    this.bytes = new TextEncoder().encode(this.isUpgn ? text : withoutHeadings(text));
  }

  // Returns the `start` of each record in bytes, its `tagPairs`, and its `movetext`, which has spaces for the tags.
  findRecords() {
    const split = this.isUpgn ? splitUpgn : splitBareMoves;
    const games = split(findLexemes(this.bytes, this.syntax));
    const starts = games.map(({ lexemes }) => this.#startOfRecord(lexemes[0]));
    const records = games.map(({ lexemes, hasMoves }, index) => {
      const start = starts[index];
      const bytes = this.bytes.slice(start, starts[index + 1]);
      const tags = lexemes.filter(({ kind }) => kind === "tag");
      for (const tag of tags) bytes.fill(SPACE, tag.start - start, tag.end - start);
      const tagPairs = tags.map(({ text }) => readTagPair(text));
      return { start, tagPairs, hasMoves, hasTags: tags.length > 0, movetext: decodeText(bytes, 0) };
    });
    return records.filter(({ hasMoves, hasTags }) => hasMoves || hasTags);
  }

  // A game of bare moves starts with its line, where the lexer may have passed over a side such as "O:".
  #startOfRecord({ start }) {
    return this.isUpgn ? start : this.bytes.lastIndexOf("\n".charCodeAt(0), start) + 1;
  }

  // Returns what `action` does. If it throws an InputError about the record, that is thrown with its place in the text.
  withErrorLocation(record, action) {
    try {
      return action();
    } catch (error) {
      throw error instanceof InputError ? new InputError(this.#describeError(record, error)) : error;
    }
  }

  #describeError(record, error) {
    const offset = record.start + (error.offset ?? 0);
    const linesBefore = decodeText(this.bytes, 0, offset).split("\n");
    const column = error instanceof MovetextError ? `, column ${linesBefore.at(-1).length + 1}` : "";
    const message = `Line ${linesBefore.length}${column}: ${error.message}.`;
    const [restOfLine] = decodeText(this.bytes, offset).split("\n", 1);
    const isOtherText = WORD_OR_LABEL.test(restOfLine) || isProse(linesBefore.at(-1) + restOfLine.split("{")[0]);
    return error instanceof UnreadableTextError && isOtherText ? `${message} ${OTHER_LAYOUTS}` : message;
  }
}

// Returns the record with the fields of `gameSettingsFromTags`. Without tags, its rules and starter are the `defaults`.
function withSettings(record, syntax, defaults) {
  const startsWithO = syntax === PLAIN_TEXT_SYNTAX && callKernel(kernel.startsWithMoveByO, record.movetext);
  const starter = startsWithO ? SIDES.indexOf("O") : defaults.starter;
  const settings = record.hasTags ? { rules: 0, starter: 0 } : { rules: defaults.rules, starter };
  return { ...record, syntax, ...gameSettingsFromTags(record.tagPairs, settings) };
}

function needsDetection({ notation, rules }) {
  return !notation && levelCount(rules) === 2;
}

function buildGame(record, textNotation) {
  const detected = needsDetection(record) ? notationOfRecord(record, textNotation) : defaultNotation(record.rules);
  const game = new Game({ ...record, notation: record.notation ?? detected });
  parseMovetext(game, record.movetext, record.syntax, record.results);
  return game;
}

// In a text with labels, a tie usually comes from the digits of a time or a date, and not from the moves.
function describeTie(notations, records) {
  const hasLabel = ({ movetext, syntax }) => syntax === PLAIN_TEXT_SYNTAX && LABEL.test(movetext);
  if (records.some(hasLabel)) return OTHER_LAYOUTS;
  const names = notations.map(({ name }) => name).join(" and as ");
  return `The moves read equally well as ${names}. Choose the notation under Details first.`;
}

// Returns the games in `text`, or throws an InputError that gives the cause and the line.
// Bare moves get the rules and the starter of `openGame`, and its notation is preferred.
export function readGames(text, openGame = new Game()) {
  const isOrdinary = levelCount(openGame.rules) === 2 && !openGame.ufen;
  const defaults = isOrdinary ? openGame : new Game();
  if (JSON_START.test(text)) throw new InputError(OTHER_LAYOUTS);
  const plainText = text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  const source = new SourceText(plainText);
  if (UFEN.test(plainText)) {
    const readPosition = () => new Game(gameSettingsFromTags([["FEN", plainText.trim()]], defaults));
    return [source.withErrorLocation({ start: 0 }, readPosition)];
  }

  const records = source
    .findRecords()
    .map((record) => source.withErrorLocation(record, () => withSettings(record, source.syntax, defaults)));
  if (!records.length) throw new InputError("There are no moves or tags in this text.");
  const [notation, ...others] = detectNotations(records.filter(needsDetection), source.isUpgn, defaults.notation);
  if (others.length) throw new InputError(describeTie([notation, ...others], records));
  return records.map((record) => source.withErrorLocation(record, () => buildGame(record, notation)));
}
