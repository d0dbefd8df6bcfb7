// What the server's routes answer, and what the page knows of the position on its board.

type Colour = "B" | "W";
/** An SGF node's values, as they are written in a file. */
type Properties = Record<string, string[]>;
/** Each node with the place of its parent, which comes before it. The root's is -1. */
type FlatTree = [number, Properties][];
type View = "search" | "priors" | "ownership" | "hidden";
type Tool = "play" | "B" | "W" | "E";

interface PlayerInfo {
  name: string;
  levels: number;
}

interface BoardState {
  stones: number[];
  stars: number[];
  captures: Record<Colour, number>;
  is_over: boolean;
  to_play: Colour;
  komi: number;
  rules: string;
}

interface Count {
  territory: number[];
  dead: string[];
  sums: Record<Colour, Record<string, number>> | null;
  result: string;
  is_estimate: boolean;
  is_rough: boolean;
}

interface Judgement {
  visits: number;
  win_rate: number;
  score_lead: number | null;
  value_rate: number | null;
  rollout_rate: number | null;
}

interface Candidate extends Judgement {
  move: string;
  prior: number;
  u: number | null;
  line: string[];
}

interface Analysis extends Judgement {
  candidates: Candidate[];
  priors: number[];
}

/** Black's prospects. */
interface Standing {
  visits: number;
  win: number;
  lead: number | null;
  value: number | null;
  rollout: number | null;
}

interface Choices {
  size: number;
  komi: number;
  handicap: number;
  rules: string;
  human: string;
  /** 0 is full strength. */
  level: number;
}

interface Known {
  board: BoardState;
  analysis: Analysis | null;
  ownership: number[] | null;
  count: Count | null;
  isChoosing: boolean;
}

/** What is asked of the board beyond the position, until the cursor moves. */
interface Focus {
  /** Moves down the search's tree. */
  path?: string[];
  /** The stones that were clicked in a count. */
  turned?: string[];
  /** The move that was played here, and a better line. */
  better?: { played: string; line: string[] };
}

interface Scene extends BoardState {
  last: string | undefined;
  /** The colour of the stone that a click would put down. */
  ghost: Colour | null;
  properties: Properties;
  /** The first moves of the variations that begin here. */
  forks: string[];
  count: Count | null;
  line: string[] | undefined;
  played: string | undefined;
  candidates: Candidate[] | undefined;
  priors: number[] | undefined;
  ownership: number[] | null;
}
