-- Boards that outlast a mended problem, work that is done in the background, and counts that cost
-- nothing to read.

-- A version is what judges. Every package that a problem has had is a revision, and several
-- revisions may share one version.
CREATE TABLE problem_revisions (
    problem_id bigint NOT NULL REFERENCES problems ON DELETE CASCADE,
    revision integer NOT NULL,
    version integer NOT NULL,
    package_hash text NOT NULL REFERENCES packages,
    title text NOT NULL,
    bundled boolean NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (problem_id, revision),
    UNIQUE (problem_id, package_hash)
);
INSERT INTO problem_revisions
SELECT problem_id, row_number() OVER (PARTITION BY problem_id ORDER BY version), version,
       package_hash, title, bundled, created_at
FROM (SELECT DISTINCT ON (v.problem_id, v.package_hash) v.*,
             CASE WHEN v.version = p.version THEN p.bundled
                  ELSE v.package_hash NOT IN (SELECT details ->> 'hash' FROM audit_log
                      WHERE action = 'problem.upload' AND details -> 'changed' = 'true')
             END AS bundled
      FROM problem_versions v JOIN problems p ON p.id = v.problem_id
      ORDER BY v.problem_id, v.package_hash, v.version DESC) packaged;

-- A problem may return to an earlier version, so the numbers do not tell which was the last one.
ALTER TABLE problem_versions DROP content_hash, ADD present_at timestamptz NOT NULL DEFAULT now();
UPDATE problem_versions SET present_at = created_at;

ALTER TABLE baselines DROP package_hash;

-- Boards that have started anew, and how far through the users their refilling has come.
CREATE TABLE renewals (
    problem_id bigint NOT NULL REFERENCES problems ON DELETE CASCADE,
    device_model text NOT NULL,
    after_user_id bigint NOT NULL DEFAULT 0,
    PRIMARY KEY (problem_id, device_model)
);
CREATE INDEX submissions_by_board ON submissions (problem_id, device_model, user_id);
INSERT INTO renewals
SELECT DISTINCT p.id, d.model
FROM bests b JOIN problems p ON p.id = b.problem_id JOIN devices d ON d.model = b.device_model
WHERE (b.problem_version, b.harness_version) <> (p.version, d.harness_version);

-- The same for device models whose roofline has changed.
CREATE TABLE rescorings (
    device_model text PRIMARY KEY,
    after_user_id bigint NOT NULL DEFAULT 0
);

ALTER TABLE jobs ADD problem_id bigint;
UPDATE jobs SET problem_id = s.problem_id FROM submissions s WHERE s.id = submission_id;
ALTER TABLE jobs ALTER problem_id SET NOT NULL;

-- A forgotten worker keeps its row, and so stays drained if it comes back.
ALTER TABLE workers ADD forgotten boolean NOT NULL DEFAULT false;

CREATE OR REPLACE VIEW offers AS
SELECT w.id AS worker_id, w.name AS worker, d.model, w.languages, w.last_seen_at,
       CASE WHEN w.has_left OR w.token_id IS NULL
                 OR w.last_seen_at < now() - interval '90 seconds' THEN 'offline'
            WHEN offer.sick IS NOT NULL THEN 'sick'
            WHEN own.harness_version < d.harness_version THEN 'outdated'
            WHEN w.draining THEN 'draining'
            ELSE 'online' END AS state,
       own.harness_version
FROM workers w
CROSS JOIN jsonb_to_recordset(w.devices) AS offer (model text, sick text, harness_version integer)
CROSS JOIN LATERAL (SELECT coalesce(offer.harness_version, w.harness_version)) own (harness_version)
JOIN devices d ON d.model = offer.model
WHERE NOT w.forgotten;

-- Counts for each problem: its solvers, its results on each board, and its rejudgings in the queue.
-- A change adds a row, so that no writer waits for another, and a reader adds them up. The server
-- folds the rows now and then.
CREATE TABLE tallies (
    problem_id bigint NOT NULL,
    solvers bigint NOT NULL DEFAULT 0,
    results bigint NOT NULL DEFAULT 0,
    device_model text NOT NULL DEFAULT '',
    problem_version integer NOT NULL DEFAULT 0,
    harness_version integer NOT NULL DEFAULT 0,
    rejudgings bigint NOT NULL DEFAULT 0
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 500);

CREATE FUNCTION is_rejudging(priority integer) RETURNS boolean LANGUAGE sql IMMUTABLE
RETURN priority = 40; -- PRIORITY_REJUDGE

-- The same counts, made from the whole history.
CREATE VIEW recounted_tallies AS
SELECT problem_id, count(*) AS solvers, 0 AS results, '' AS device_model, 0 AS problem_version,
       0 AS harness_version, 0 AS rejudgings
FROM progress WHERE solved GROUP BY 1
UNION ALL
SELECT s.problem_id, 0, count(*), s.device_model, j.problem_version, j.harness_version, 0
FROM submissions s JOIN judgings j ON j.id = s.judging_id
WHERE s.user_id IS NOT NULL AND s.published AND s.mode <> 'sample'
GROUP BY 1, 4, 5, 6
UNION ALL
SELECT problem_id, 0, 0, '', 0, 0, count(*) FROM jobs WHERE is_rejudging(priority) GROUP BY 1;
INSERT INTO tallies SELECT * FROM recounted_tallies;

CREATE FUNCTION tally_solver() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF (OLD.solved IS TRUE) <> (NEW.solved IS TRUE) THEN
        INSERT INTO tallies (problem_id, solvers)
        VALUES (coalesce(NEW.problem_id, OLD.problem_id), CASE WHEN NEW.solved THEN 1 ELSE -1 END);
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER tally AFTER INSERT OR UPDATE OF solved OR DELETE ON progress
FOR EACH ROW EXECUTE FUNCTION tally_solver();

-- Before the change, since deleting a submission deletes its judgings.
CREATE FUNCTION tally_result() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO tallies
    SELECT OLD.problem_id, 0, change, OLD.device_model, j.problem_version, j.harness_version
    FROM (VALUES (-1, OLD.judging_id, OLD.published), (1, NEW.judging_id, NEW.published))
         sides (change, judging_id, published)
    JOIN judgings j ON j.id = sides.judging_id
    WHERE published;
    RETURN CASE TG_OP WHEN 'DELETE' THEN OLD ELSE NEW END;
END $$;
CREATE TRIGGER tally BEFORE UPDATE OF judging_id, published OR DELETE ON submissions
FOR EACH ROW WHEN (OLD.user_id IS NOT NULL AND OLD.mode <> 'sample')
EXECUTE FUNCTION tally_result();

-- For each statement, since a rejudge comes and goes in one.
CREATE FUNCTION tally_rejudgings() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO tallies (problem_id, rejudgings)
    SELECT problem_id, CASE TG_OP WHEN 'INSERT' THEN count(*) ELSE -count(*) END
    FROM changed WHERE is_rejudging(priority) GROUP BY problem_id;
    RETURN NULL;
END $$;
CREATE TRIGGER tally_added AFTER INSERT ON jobs REFERENCING NEW TABLE AS changed
EXECUTE FUNCTION tally_rejudgings();
CREATE TRIGGER tally_removed AFTER DELETE ON jobs REFERENCING OLD TABLE AS changed
EXECUTE FUNCTION tally_rejudgings();

-- While a contest is frozen, the numbers of submissions and judgings follow the clock, 100 to the
-- second. The gap between two of them then tells the time, and not how many entries came between.
CREATE TABLE paced_counters (
    counter text PRIMARY KEY,
    number bigint NOT NULL,
    reached_at timestamptz NOT NULL
);

CREATE FUNCTION is_a_contest_frozen() RETURNS boolean LANGUAGE sql STABLE
RETURN EXISTS (SELECT FROM contests WHERE freezes_at <= now() AND now() < ends_at);

-- Counts at most ten minutes: nobody was submitting while no server ran.
CREATE FUNCTION paced_number(c paced_counters, at timestamptz) RETURNS bigint LANGUAGE sql STABLE
RETURN c.number + least(floor(100 * extract(epoch FROM at))
                        - floor(100 * extract(epoch FROM c.reached_at)), 60000);

-- Uses up the numbers that the clock has passed. Unlike setval, that needs no lock.
CREATE FUNCTION pace_counters() RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    counter_id regclass;
    due bigint;
BEGIN
    IF is_a_contest_frozen() AND NOT EXISTS (SELECT FROM paced_counters) THEN
        INSERT INTO paced_counters
        SELECT name, nextval(name), clock_timestamp()
        FROM unnest(ARRAY['submissions_id_seq', 'judgings_id_seq']) name ON CONFLICT DO NOTHING;
    END IF;
    FOR counter_id, due IN
        SELECT c.counter, paced_number(c, clock_timestamp()) FROM paced_counters c
    LOOP
        CONTINUE WHEN pg_sequence_last_value(counter_id) >= due;
        WHILE nextval(counter_id) < due LOOP END LOOP;
    END LOOP;
END $$;
