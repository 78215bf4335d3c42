-- Team contests, and their part of the visibility rule.

CREATE FUNCTION new_invitation() RETURNS text LANGUAGE sql
RETURN replace(gen_random_uuid()::text, '-', '');

CREATE TABLE contests (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    slug text NOT NULL UNIQUE,
    title text NOT NULL,
    description text NOT NULL,
    visibility text NOT NULL CHECK (visibility IN ('public', 'invitation', 'private')),
    invitation text NOT NULL DEFAULT new_invitation(),
    scoring text NOT NULL CHECK (scoring IN ('icpc', 'speed')),
    penalty_minutes integer NOT NULL,
    device_model text NOT NULL REFERENCES devices,
    languages jsonb NOT NULL,
    forbids_libraries boolean NOT NULL,
    team_size integer NOT NULL,
    submission_limit integer, -- for each team and problem
    pending_limit integer NOT NULL, -- for each team
    starts_at timestamptz(3) NOT NULL,
    freezes_at timestamptz(3),
    ends_at timestamptz(3) NOT NULL,
    reveal_began_at timestamptz,
    thawed_at timestamptz,
    finalised_at timestamptz,
    -- Nothing about it is secret any more, and its problems are open for practice.
    concluded boolean NOT NULL GENERATED ALWAYS AS
        (finalised_at IS NOT NULL AND (freezes_at IS NULL OR thawed_at IS NOT NULL)) STORED,
    created_at timestamptz NOT NULL DEFAULT now(),
    CHECK (starts_at < ends_at AND freezes_at >= starts_at AND freezes_at < ends_at)
);

CREATE TABLE contest_organisers (
    contest_id bigint NOT NULL REFERENCES contests ON DELETE CASCADE,
    user_id bigint NOT NULL REFERENCES users,
    PRIMARY KEY (contest_id, user_id)
);

CREATE TABLE contest_problems (
    contest_id bigint NOT NULL REFERENCES contests ON DELETE CASCADE,
    problem_id bigint NOT NULL REFERENCES problems,
    position integer NOT NULL,
    label text NOT NULL,
    points integer NOT NULL,
    speed_points integer NOT NULL,
    final_roofline_ns double precision, -- kept at finalising: a later version moves no score
    PRIMARY KEY (contest_id, problem_id),
    UNIQUE (contest_id, label)
);
CREATE INDEX contest_problems_by_problem ON contest_problems (problem_id);

CREATE TABLE teams (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    contest_id bigint NOT NULL REFERENCES contests ON DELETE CASCADE,
    name text NOT NULL,
    affiliation text,
    external_id text CHECK (external_id <> ''),
    ranked boolean NOT NULL DEFAULT true,
    disqualified boolean NOT NULL DEFAULT false,
    invitation text NOT NULL UNIQUE DEFAULT new_invitation(),
    virtual_start timestamptz, -- of one person's later run against the recorded board
    created_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (contest_id, external_id)
);
CREATE UNIQUE INDEX teams_by_name ON teams (contest_id, lower(name)) WHERE virtual_start IS NULL;

CREATE TABLE team_members (
    contest_id bigint NOT NULL,
    user_id bigint NOT NULL REFERENCES users,
    is_virtual boolean NOT NULL,
    team_id bigint NOT NULL REFERENCES teams ON DELETE CASCADE,
    PRIMARY KEY (user_id, contest_id, is_virtual)
);
CREATE INDEX team_members_by_team ON team_members (team_id);

ALTER TABLE problems ADD FOREIGN KEY (contest_id) REFERENCES contests ON DELETE SET NULL;
ALTER TABLE submissions ADD FOREIGN KEY (contest_id) REFERENCES contests,
                        ADD FOREIGN KEY (team_id) REFERENCES teams;
CREATE INDEX submissions_by_team ON submissions (team_id, problem_id) WHERE team_id IS NOT NULL;

-- A team's question and its answer. An announcement is a public answer to no question.
CREATE TABLE contest_messages (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    contest_id bigint NOT NULL REFERENCES contests ON DELETE CASCADE,
    team_id bigint REFERENCES teams ON DELETE SET NULL,
    problem_id bigint REFERENCES problems ON DELETE SET NULL,
    question text,
    answer text,
    public boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT now(),
    answered_at timestamptz
);
CREATE INDEX contest_messages_by_contest ON contest_messages (contest_id, id);

-- Trial judgings, which change nothing until an organiser applies them.
CREATE TABLE rejudges (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    contest_id bigint NOT NULL REFERENCES contests ON DELETE CASCADE,
    reason text NOT NULL,
    state text NOT NULL DEFAULT 'open' CHECK (state IN ('open', 'applied', 'cancelled')),
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX rejudges_by_contest ON rejudges (contest_id, id);

CREATE TABLE rejudge_trials (
    rejudge_id bigint NOT NULL REFERENCES rejudges ON DELETE CASCADE,
    submission_id bigint NOT NULL REFERENCES submissions,
    judging_id bigint NOT NULL UNIQUE REFERENCES judgings ON DELETE CASCADE,
    old_judging_id bigint REFERENCES judgings, -- set when the rejudge is closed
    PRIMARY KEY (rejudge_id, submission_id)
);
CREATE INDEX rejudge_trials_by_old_judging ON rejudge_trials (old_judging_id);

-- The rounds of a contest's present re-timing.
CREATE TABLE retiming_rounds (
    judging_id bigint PRIMARY KEY REFERENCES judgings ON DELETE CASCADE,
    contest_id bigint NOT NULL REFERENCES contests ON DELETE CASCADE,
    worker text NOT NULL
);
CREATE INDEX retiming_rounds_by_contest ON retiming_rounds (contest_id);

-- What counted at finalising. Entries may be judged again for the practice boards afterwards.
CREATE TABLE final_entries (
    submission_id bigint PRIMARY KEY REFERENCES submissions,
    judging_id bigint NOT NULL UNIQUE REFERENCES judgings,
    time_ns bigint
);

CREATE TABLE revealed_cells (
    step bigint GENERATED ALWAYS AS IDENTITY,
    team_id bigint NOT NULL REFERENCES teams ON DELETE CASCADE,
    problem_id bigint NOT NULL REFERENCES problems,
    PRIMARY KEY (team_id, problem_id)
);

-- The submissions that count in a contest itself: no runs of the example, and no virtual teams.
CREATE VIEW official_entries AS
SELECT s.id, s.contest_id, s.team_id, s.problem_id, s.user_id, s.language, s.judging_id,
       s.created_at
FROM submissions s JOIN teams t ON t.id = s.team_id
WHERE s.mode <> 'sample' AND t.virtual_start IS NULL;

-- The visibility rule. A contest's submissions stay unpublished until it is concluded, which keeps
-- them off every practice board, count and profile.

CREATE FUNCTION is_organiser(viewer bigint, contest bigint) RETURNS boolean LANGUAGE sql STABLE
RETURN is_admin(viewer)
    OR EXISTS (SELECT FROM contest_organisers WHERE contest_id = contest AND user_id = viewer);

CREATE FUNCTION is_in_team(viewer bigint, team bigint) RETURNS boolean LANGUAGE sql STABLE
RETURN EXISTS (SELECT FROM team_members WHERE team_id = team AND user_id = viewer);

CREATE FUNCTION is_in_contest(viewer bigint, contest bigint) RETURNS boolean LANGUAGE sql STABLE
RETURN EXISTS (SELECT FROM team_members WHERE contest_id = contest AND user_id = viewer);

CREATE FUNCTION can_see_contest(viewer bigint, c contests) RETURNS boolean LANGUAGE sql STABLE
RETURN c.visibility <> 'private' OR is_in_contest(viewer, c.id) OR is_organiser(viewer, c.id);

CREATE FUNCTION can_see_contest_problems(viewer bigint, c contests) RETURNS boolean
LANGUAGE sql STABLE
RETURN (c.starts_at <= now() AND can_see_contest(viewer, c)) OR is_organiser(viewer, c.id);

CREATE FUNCTION is_shown_by_a_contest(viewer bigint, problem bigint) RETURNS boolean
LANGUAGE sql STABLE
RETURN EXISTS (SELECT FROM contest_problems cp JOIN contests c ON c.id = cp.contest_id
               WHERE cp.problem_id = problem AND can_see_contest_problems(viewer, c));

CREATE OR REPLACE FUNCTION can_manage_problem(viewer bigint, p problems) RETURNS boolean
LANGUAGE sql STABLE
RETURN is_organiser(viewer, p.contest_id);

CREATE OR REPLACE FUNCTION can_see_problem(viewer bigint, p problems) RETURNS boolean
LANGUAGE sql STABLE
RETURN NOT p.hidden OR can_manage_problem(viewer, p) OR is_shown_by_a_contest(viewer, p.id);

CREATE OR REPLACE FUNCTION can_read_submission(viewer bigint, s submissions, p problems)
RETURNS boolean LANGUAGE sql STABLE
RETURN s.user_id IS NOT DISTINCT FROM viewer OR is_admin(viewer)
    OR (s.shared AND s.published AND NOT p.hidden)
    OR (s.contest_id IS NOT NULL
        AND (is_in_team(viewer, s.team_id) OR is_organiser(viewer, s.contest_id)));

-- The title of a contest that keeps this problem's practice, hints and worked kernels from the
-- viewer, or null. Practice would otherwise give a team tries that cost nothing.
CREATE FUNCTION contest_holding_problem(viewer bigint, p problems) RETURNS text LANGUAGE sql STABLE
RETURN (SELECT c.title FROM contest_problems cp JOIN contests c ON c.id = cp.contest_id
        WHERE cp.problem_id = p.id AND NOT c.concluded AND c.starts_at <= now()
          AND can_see_contest(viewer, c) AND NOT is_organiser(viewer, c.id)
          AND (p.hidden OR (now() < c.ends_at AND is_in_contest(viewer, c.id)))
        LIMIT 1);
