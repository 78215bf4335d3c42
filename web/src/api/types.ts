/**
 * The server's answers. The build makes their types from openapi.json, so a field is added where
 * the server describes it, in server/api. This file only gives some of them the app's names.
 */

import type * as Api from "../../../build/api/types";

export type * from "../../../build/api/types";

export type Board = Api.Leaderboard;
export type BoardRecord = Api.Record;
export type BoardVersion = Board["older"][number];
export type Ladders = Api.Answers["GET /ladders"];
export type Person = Pick<Api.User, "username" | "display_name">;
export type ProblemSummary = Api.ProblemEntry;
export type Ranking = Api.Answers["GET /ranking"];
export type Rung = Api.Ladder["rungs"][number];
export type SubmissionSummary = Api.Summary;
export type UserProfile = Api.Profile;
export type WorkedKernel = Api.Answers["GET /problems/{slug}/kernels"][number];
