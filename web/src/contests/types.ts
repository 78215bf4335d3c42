/** The app's names for the server's answers about contests. */

import type { Contest, Scoreboard } from "../api/types";

export type {
  Contest,
  ContestEntry as Entry,
  ContestSummary,
  Message,
  RevealStep,
  Scoreboard,
  ScoreboardCell as Cell,
  ScoreboardRow as Row,
  Team,
  TeamPlace as Place,
} from "../api/types";

export type ContestProblem = Scoreboard["problems"][number];
export type Scoring = Contest["scoring"];
export type Visibility = Contest["visibility"];
export type View = "public" | "jury" | "virtual";

/** The props of most parts of a contest's pages. The contest is live, so changes come back in it. */
export interface InContest {
  contest: Contest;
}
