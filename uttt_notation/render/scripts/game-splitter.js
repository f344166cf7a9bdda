// Finds where each game of a text starts, from the text's lexemes.
// The rules are those of formats/pgn/splitter.py and formats/bare_text/splitter.py, for a text that has only games.
import { callKernel, kernel, structAt, withKernelCopies } from "./kernel.js";
import { notationsFor } from "./rules.js";

const TAGS_THAT_NEVER_REPEAT = ["x", "o", "result", "white", "black", "playerx", "playero"];
// A number such as "1..." continues a game, and so cannot start one.
const CONTINUATION_NUMBER = -1;
// The size of the kernel's struct LineLayout, in bytes.
const LAYOUT_SIZE = 12;
// Only this many lines are used to detect the layout.
const EXAMINED_LINES = 400;
// A line with more moves than this is taken for a whole game, even if it starts with "2.".
const MAX_MOVES_PER_NUMBER = 4;

function isEnding({ kind }) {
  return kind === "result" || kind === "verdict";
}

// Returns the move number that a lexeme is, also in the forms "12)" and "12 e5". Returns null if it is none.
function moveNumber({ kind, text, value }, next) {
  if (kind === "number") return /\.\.|…/.test(text) ? CONTINUATION_NUMBER : value;
  const isFollowedAsNumber = next && !next.lineBreaks && /^[)\p{L}]/u.test(next.text);
  return kind === "word" && /^\d{1,3}$/.test(text) && isFollowedAsNumber ? Number(text) : null;
}

// The lexemes of one game, and what has been seen among them.
class GameLexemes {
  lexemes = [];
  tagNames = [];
  hasMoves = false;
  isPastFirstMove = false;
  hasResult = false;
  depth = 0;

  add(lexeme) {
    const { kind, text, number } = lexeme;
    this.lexemes.push(lexeme);
    if (kind === "tag") this.tagNames.push(tagName(text));
    else if (kind !== "comment") this.hasMoves = true;
    if (kind === "open") this.depth++;
    if (kind === "close" && this.depth) this.depth--;
    this.isPastFirstMove ||= number > 1;
    this.hasResult ||= isEnding(lexeme) && !this.depth;
  }
}

function tagName(tag) {
  return tag.toLowerCase().match(/[^\s["“”„«»]+/)[0];
}

// Returns a GameLexemes for each game. `startsGame` is given the game so far and the next lexeme.
function groupLexemes(lexemes, startsGame) {
  const games = [];
  for (const lexeme of lexemes) {
    if (!games.length || startsGame(games.at(-1), lexeme)) games.push(new GameLexemes());
    games.at(-1).add(lexeme);
  }
  return games;
}

function withMoveNumbers(lexemes) {
  return lexemes.map((lexeme, index) => ({ ...lexeme, number: moveNumber(lexeme, lexemes[index + 1]) }));
}

function tagStartsGame({ hasMoves, tagNames }, { text, lineBreaks }) {
  const name = tagName(text);
  if (hasMoves || !tagNames.includes(name)) return hasMoves;
  const tagsSeemOver = lineBreaks > 1 || tagNames.includes("result");
  return TAGS_THAT_NEVER_REPEAT.includes(name) || (tagsSeemOver && name === tagNames[0]);
}

function startsUpgnGame(game, lexeme) {
  const { kind, number, lineBreaks } = lexeme;
  if (kind === "tag") return tagStartsGame(game, lexeme);
  if (kind === "comment") return game.hasResult && lineBreaks > 1;
  if (game.hasResult) return number === 1 || (lineBreaks > 0 && number === null && kind === "word");
  const numberingRestarts = number === 1 && lineBreaks > 0 && (game.isPastFirstMove || lineBreaks > 1);
  return game.hasMoves && !game.depth && numberingRestarts;
}

// Returns the games of a text in UPGN, each with its `lexemes`.
export function splitUpgn(lexemes) {
  return groupLexemes(withMoveNumbers(lexemes), startsUpgnGame);
}

// Returns the lexemes of each line. A blank line has none, and a comment belongs to the line that it starts in.
function groupIntoLines(lexemes) {
  const lines = [[]];
  for (const lexeme of lexemes) {
    for (let count = 0; count < lexeme.lineBreaks; count++) lines.push([]);
    lines.at(-1).push(lexeme);
  }
  return lines;
}

// Returns whether the second line starts with "2.", and no line has a move number further along.
function numbersCountLines(lines) {
  const moveLines = lines.filter((line) => line.length);
  const hasInnerNumbers = moveLines.some((line) => line.slice(1).some(({ kind }) => kind === "number"));
  return !hasInnerNumbers && moveLines[1]?.[0].number === 2;
}

// The kernel finds out whether the lines continue each other, as it does for the library.
function detectLayout(lexemes) {
  const lines = groupIntoLines(lexemes).slice(0, EXAMINED_LINES);
  const isMoveWord = ({ kind, number }, index) => kind === "word" && (index > 0 || number === null);
  const words = lines.map((line) => line.filter(isMoveWord).map(({ text }) => text));
  const sample = words.map((lineWords) => lineWords.join(" ")).join("\n");
  const [isOneGamePerLine, blankLinesBetweenGames, maxMovesPerLine] = withKernelCopies(
    [new Uint8Array(LAYOUT_SIZE)],
    ([layout]) => {
      callKernel(kernel.detectLineLayout, sample, notationsFor(0).length, layout, kernel.emptyBuffer());
      return [0, 4, 8].map((offset) => structAt(layout).getInt32(offset, true));
    },
  );
  const gamesAreNumbered = isOneGamePerLine && maxMovesPerLine > MAX_MOVES_PER_NUMBER && numbersCountLines(lines);
  return { isOneGamePerLine, blankLinesBetweenGames, gamesAreNumbered };
}

function startsBareGame(layout, game, lexeme) {
  if (!lexeme.lineBreaks || (isEnding(lexeme) && !game.hasResult)) return false;
  const number = layout.gamesAreNumbered ? null : lexeme.number;
  const isFirstNumber = number === 0 || number === 1;
  const isSeparated = layout.isOneGamePerLine || lexeme.lineBreaks > layout.blankLinesBetweenGames || game.hasResult;
  return (isFirstNumber && game.isPastFirstMove) || (isSeparated && (number === null || isFirstNumber));
}

// Returns the games of a text without tags, each with its `lexemes`. A game takes one line or one paragraph.
export function splitBareMoves(lexemes) {
  const numbered = withMoveNumbers(lexemes);
  const layout = detectLayout(numbered);
  return groupLexemes(numbered, (game, lexeme) => startsBareGame(layout, game, lexeme));
}
