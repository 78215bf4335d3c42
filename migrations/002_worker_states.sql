ALTER TABLE workers ADD has_left boolean NOT NULL DEFAULT false;

-- Unlike `attempts`, this also counts the times that a worker gave the job back unjudged.
ALTER TABLE jobs ADD claims integer NOT NULL DEFAULT 0;

-- Each device of each worker. It takes jobs when its state is 'online'.
CREATE VIEW offers AS
SELECT w.id AS worker_id, w.name AS worker, d.model, w.languages, w.last_seen_at,
       CASE WHEN w.has_left OR w.token_id IS NULL
                 OR w.last_seen_at < now() - interval '90 seconds' THEN 'offline'
            WHEN offer.sick IS NOT NULL THEN 'sick'
            WHEN w.harness_version < d.harness_version THEN 'outdated'
            WHEN w.draining THEN 'draining'
            ELSE 'online' END AS state
FROM workers w
CROSS JOIN jsonb_to_recordset(w.devices) AS offer (model text, sick text)
JOIN devices d ON d.model = offer.model;

-- What an admin's rejudge of a problem covers. Until a contest is concluded, its entries are for
-- its organisers to rejudge.
CREATE VIEW rejudgeable AS
SELECT s.id, s.user_id, s.problem_id,
       (j.problem_version, j.harness_version) <> (p.version, d.harness_version) AS outdated
FROM submissions s
JOIN judgings j ON j.id = s.judging_id
JOIN problems p ON p.id = s.problem_id
JOIN devices d ON d.model = s.device_model
WHERE s.user_id IS NOT NULL AND s.published AND s.mode <> 'sample'
  AND NOT EXISTS (SELECT FROM jobs WHERE submission_id = s.id);
