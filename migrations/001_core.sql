-- Accounts, problems, submissions, the queue, and the boards that are derived from judgings.

CREATE TABLE users (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    username text NOT NULL,
    display_name text NOT NULL DEFAULT '',
    password_hash text NOT NULL, -- Argon2id; empty when nobody can sign in
    role text NOT NULL DEFAULT 'user' CHECK (role IN ('user', 'admin')),
    banned boolean NOT NULL DEFAULT false,
    gpu_hangs integer NOT NULL DEFAULT 0, -- since an admin last looked
    gpu_suspended boolean GENERATED ALWAYS AS (gpu_hangs >= 2) STORED,
    deleted boolean NOT NULL DEFAULT false, -- the row stays, nameless, for contests and the audit log
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX users_by_name ON users (lower(username));

-- Every secret that the server hands out. Only its SHA-256 is kept.
CREATE TABLE tokens (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    kind text NOT NULL CHECK (kind IN ('session', 'api', 'worker', 'reset', 'invitation')),
    hash text NOT NULL UNIQUE,
    user_id bigint REFERENCES users,
    name text NOT NULL DEFAULT '',
    uses_left integer,
    created_at timestamptz NOT NULL DEFAULT now(),
    last_used_at timestamptz,
    expires_at timestamptz
);
CREATE INDEX tokens_by_user ON tokens (user_id, kind);

CREATE TABLE site (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    model_secret text NOT NULL, -- keys the inputs of modelled runs, so that they repeat exactly
    registration text CHECK (registration IN ('open', 'invitation', 'closed')) -- null: the setting
);
INSERT INTO site (model_secret)
VALUES (encode(sha256((gen_random_uuid()::text || gen_random_uuid()::text)::bytea), 'hex'));

CREATE TABLE packages (
    hash text PRIMARY KEY,
    body json NOT NULL
);

CREATE TABLE problems (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    slug text NOT NULL UNIQUE,
    version integer NOT NULL, -- the current one
    bundled boolean NOT NULL,
    hidden boolean NOT NULL DEFAULT false,
    contest_id bigint, -- the contest whose organisers brought it
    position integer NOT NULL DEFAULT 1000000,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE problem_versions (
    problem_id bigint NOT NULL REFERENCES problems ON DELETE CASCADE,
    version integer NOT NULL,
    package_hash text NOT NULL REFERENCES packages,
    content_hash text NOT NULL, -- of the package without its worked kernels
    title text NOT NULL,
    summary jsonb NOT NULL, -- {difficulty, tags, medals, ranked}
    description json NOT NULL,
    kernels json NOT NULL,
    baseline jsonb, -- {name, language, source}
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (problem_id, version)
);

-- Device models that workers have offered.
CREATE TABLE devices (
    model text PRIMARY KEY,
    kind text NOT NULL CHECK (kind IN ('emu', 'hip', 'cuda')),
    name text NOT NULL,
    harness_version integer NOT NULL,
    roofline_version integer NOT NULL DEFAULT 0 -- of the stored shares and scores
);
INSERT INTO devices VALUES ('emu', 'emu', 'RDNA4 emulator (modelled)', 1);

CREATE TABLE workers (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text NOT NULL UNIQUE,
    token_id bigint REFERENCES tokens ON DELETE SET NULL,
    version text NOT NULL DEFAULT '',
    harness_version integer NOT NULL,
    devices jsonb NOT NULL, -- [{kind, model, name, driver, sick}]
    languages jsonb NOT NULL,
    draining boolean NOT NULL DEFAULT false,
    last_seen_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE submissions (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    user_id bigint REFERENCES users, -- null for a baseline
    problem_id bigint NOT NULL REFERENCES problems,
    contest_id bigint,
    team_id bigint,
    published boolean NOT NULL DEFAULT true, -- counts on practice boards and profiles
    shared boolean NOT NULL DEFAULT false, -- its author lets everyone read the source
    mode text NOT NULL CHECK (mode IN ('sample', 'test', 'rank')),
    language text NOT NULL,
    device_model text NOT NULL REFERENCES devices,
    source text NOT NULL,
    inputs json,
    forbids_libraries boolean NOT NULL DEFAULT false,
    fingerprint text NOT NULL, -- of all that was asked, to notice the same request again
    judging_id bigint, -- the one effective judging; null until the first is done
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX submissions_by_user ON submissions (user_id, id);
CREATE INDEX submissions_by_user_and_problem ON submissions (user_id, problem_id, id);
CREATE INDEX submissions_by_problem ON submissions (problem_id, id);
CREATE INDEX submissions_by_contest ON submissions (contest_id, team_id, id)
    WHERE contest_id IS NOT NULL;

CREATE TABLE idempotency_keys (
    user_id bigint NOT NULL REFERENCES users,
    key text NOT NULL,
    request_hash text NOT NULL,
    submission_id bigint NOT NULL REFERENCES submissions ON DELETE CASCADE,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (user_id, key)
);
CREATE INDEX idempotency_keys_by_submission ON idempotency_keys (submission_id);

-- Every judging is kept. It is done when it has a verdict.
CREATE TABLE judgings (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    submission_id bigint NOT NULL REFERENCES submissions ON DELETE CASCADE,
    problem_version integer NOT NULL,
    applies boolean NOT NULL DEFAULT true, -- becomes the effective one when it is done
    verdict text,
    time_ns bigint,
    ranked boolean NOT NULL DEFAULT false,
    held boolean NOT NULL DEFAULT false,
    share double precision,
    score double precision,
    harness_version integer,
    worker text,
    attempt text, -- the token that delivered the result
    result json,
    created_at timestamptz NOT NULL DEFAULT now(),
    finished_at timestamptz
);
CREATE INDEX judgings_by_submission ON judgings (submission_id, id);
CREATE INDEX judgings_held ON judgings (id) WHERE held;

-- The queue: one row for each judging that is not done. Its size never depends on the history.
CREATE TABLE jobs (
    id bigint PRIMARY KEY REFERENCES judgings ON DELETE CASCADE,
    submission_id bigint NOT NULL,
    user_id bigint,
    device_model text NOT NULL,
    language text NOT NULL,
    priority integer NOT NULL, -- lower goes first
    fair_key text NOT NULL, -- jobs of one priority take turns by this
    turn bigint NOT NULL,
    only_worker_id bigint,
    attempts integer NOT NULL DEFAULT 0,
    attempt text, -- the lease's token; null while the job waits
    worker_id bigint,
    stage text,
    lease_until timestamptz,
    started_at timestamptz,
    created_at timestamptz NOT NULL DEFAULT now()
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 500);
CREATE INDEX jobs_waiting ON jobs (device_model, priority, turn, id) WHERE attempt IS NULL;
CREATE INDEX jobs_running ON jobs (device_model) WHERE attempt IS NOT NULL;
CREATE INDEX jobs_by_fair_key ON jobs (fair_key, device_model, priority, turn);
CREATE INDEX jobs_by_submission ON jobs (submission_id);
CREATE INDEX jobs_by_user ON jobs (user_id, priority);

CREATE TABLE baselines (
    problem_id bigint NOT NULL REFERENCES problems ON DELETE CASCADE,
    problem_version integer NOT NULL,
    device_model text NOT NULL,
    harness_version integer NOT NULL,
    package_hash text NOT NULL,
    name text NOT NULL,
    submission_id bigint NOT NULL REFERENCES submissions ON DELETE CASCADE,
    PRIMARY KEY (problem_id, problem_version, device_model, harness_version)
);
CREATE INDEX baselines_by_submission ON baselines (submission_id);

-- Each user's best time on each board. Derived from judgings: see refresh_standing.
CREATE TABLE bests (
    user_id bigint NOT NULL,
    problem_id bigint NOT NULL,
    problem_version integer NOT NULL,
    device_model text NOT NULL,
    harness_version integer NOT NULL,
    language text NOT NULL, -- or 'all'
    submission_id bigint NOT NULL,
    time_ns bigint NOT NULL,
    share double precision,
    score double precision,
    PRIMARY KEY (user_id, problem_id, problem_version, device_model, harness_version, language)
);
CREATE INDEX bests_by_board ON bests
    (problem_id, problem_version, device_model, harness_version, language, time_ns, submission_id);

CREATE TABLE progress (
    user_id bigint NOT NULL REFERENCES users,
    problem_id bigint NOT NULL REFERENCES problems ON DELETE CASCADE,
    tried boolean NOT NULL DEFAULT false, -- derived, like `solved`
    solved boolean NOT NULL DEFAULT false,
    hints_opened integer NOT NULL DEFAULT 0,
    gave_up boolean NOT NULL DEFAULT false,
    PRIMARY KEY (user_id, problem_id)
);
CREATE INDEX progress_solvers ON progress (problem_id) WHERE solved;

-- Counters of the rate limits, shared by all servers. A crash may forget them.
CREATE UNLOGGED TABLE rate_counters (
    key text PRIMARY KEY,
    used bigint NOT NULL,
    resets_at timestamptz NOT NULL
);

CREATE TABLE audit_log (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    actor_id bigint REFERENCES users,
    contest_id bigint,
    action text NOT NULL,
    subject text NOT NULL,
    details jsonb NOT NULL DEFAULT '{}',
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX audit_log_by_contest ON audit_log (contest_id, id) WHERE contest_id IS NOT NULL;

-- Derives one user's bests and progress on one problem again, and says whether a best changed.
CREATE FUNCTION refresh_standing(who bigint, problem bigint) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
    changed boolean;
BEGIN
    PERFORM FROM users WHERE id = who FOR NO KEY UPDATE;
    WITH judged AS (
        SELECT s.id, s.mode, s.language, s.device_model, j.verdict, j.ranked, j.time_ns, j.share,
               j.score, j.problem_version, j.harness_version
        FROM submissions s JOIN judgings j ON j.id = s.judging_id JOIN users u ON u.id = s.user_id
        WHERE s.user_id = who AND s.problem_id = problem AND s.published AND NOT u.banned
    ), fresh AS (
        SELECT DISTINCT ON (problem_version, device_model, harness_version, board)
               problem_version, device_model, harness_version, board, id, time_ns, share, score
        FROM judged, LATERAL (VALUES (language), ('all')) boards (board)
        WHERE ranked
        ORDER BY problem_version, device_model, harness_version, board, time_ns, id
    ), removed AS (
        DELETE FROM bests
        WHERE user_id = who AND problem_id = problem
          AND (problem_version, device_model, harness_version, language) NOT IN
              (SELECT problem_version, device_model, harness_version, board FROM fresh)
        RETURNING 1
    ), written AS (
        INSERT INTO bests AS old SELECT who, problem, fresh.* FROM fresh
        ON CONFLICT ON CONSTRAINT bests_pkey DO UPDATE
        SET submission_id = excluded.submission_id, time_ns = excluded.time_ns,
            share = excluded.share, score = excluded.score
        WHERE (old.submission_id, old.time_ns, old.score) IS DISTINCT FROM
              (excluded.submission_id, excluded.time_ns, excluded.score)
        RETURNING 1
    ), noted AS (
        INSERT INTO progress (user_id, problem_id, tried, solved)
        SELECT who, problem, count(*) > 0, count(*) FILTER (WHERE verdict = 'accepted') > 0
        FROM judged WHERE mode <> 'sample'
        ON CONFLICT ON CONSTRAINT progress_pkey DO UPDATE
        SET tried = excluded.tried, solved = excluded.solved
    )
    SELECT EXISTS (SELECT FROM removed) OR EXISTS (SELECT FROM written) INTO changed;
    RETURN changed;
END $$;

-- The visibility rule. Every route that shows a problem or a submission asks these functions.
-- A viewer of 0 is anonymous.

CREATE FUNCTION is_admin(viewer bigint) RETURNS boolean LANGUAGE sql STABLE
RETURN EXISTS (SELECT FROM users WHERE id = viewer AND role = 'admin');

CREATE FUNCTION can_manage_problem(viewer bigint, p problems) RETURNS boolean LANGUAGE sql STABLE
RETURN is_admin(viewer);

CREATE FUNCTION can_see_problem(viewer bigint, p problems) RETURNS boolean LANGUAGE sql STABLE
RETURN NOT p.hidden OR can_manage_problem(viewer, p);

-- The source, and all of the result that quotes it.
CREATE FUNCTION can_read_submission(viewer bigint, s submissions, p problems) RETURNS boolean
LANGUAGE sql STABLE
RETURN s.user_id IS NOT DISTINCT FROM viewer OR is_admin(viewer)
    OR (s.shared AND s.published AND NOT p.hidden);

-- That it exists, with its verdict and time.
CREATE FUNCTION can_see_submission(viewer bigint, s submissions, p problems) RETURNS boolean
LANGUAGE sql STABLE
RETURN (s.published AND s.mode = 'rank' AND NOT p.hidden) OR can_read_submission(viewer, s, p);
