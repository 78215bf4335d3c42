-- Adds :count judged submissions: entries of the contest :contest, or practice if that is 0.
-- Their numbers start after :base. Every third is accepted, and a source has about 1.5 KiB.
SET session_replication_role = replica; -- skips the checks of foreign keys
SET synchronous_commit = off;

CREATE TEMPORARY TABLE planned AS
SELECT :base + n AS id, n, n % 3 = 0 AS accepted, 100000 + abs(hashint4(n)::bigint) % 900000 AS time_ns,
       users[1 + n % cardinality(users)] AS user_id,
       problems[1 + abs(hashint4(-n)::bigint) % cardinality(problems)] AS problem_id
FROM generate_series(1, :count) n,
     (SELECT array_agg(id) FROM users u WHERE :contest = 0 OR is_in_contest(u.id, :contest)) a (users),
     (SELECT array_agg(id) FROM problems WHERE :contest = 0 OR id IN
         (SELECT problem_id FROM contest_problems WHERE contest_id = :contest)) b (problems);

INSERT INTO submissions (id, user_id, problem_id, contest_id, team_id, published, mode, language,
                         device_model, source, fingerprint, judging_id, created_at)
OVERRIDING SYSTEM VALUE
SELECT planned.id, planned.user_id, problem_id, c.id, m.team_id, c.id IS NULL, 'rank', 'hip', 'emu',
       repeat('    sum[' || n % 97 || '] += left[at] * right[at];' || E'\n', CASE WHEN c.id IS NULL THEN 4 ELSE 40 END) || '// ' || n,
       md5(planned.id::text), planned.id,
       coalesce(c.starts_at + interval '200 minutes' * n / :count, now() - interval '1 day')
FROM planned LEFT JOIN contests c ON c.id = :contest
LEFT JOIN team_members m ON (m.user_id, m.contest_id) = (planned.user_id, c.id)
ORDER BY n;

INSERT INTO judgings (id, submission_id, problem_version, verdict, time_ns, ranked, harness_version,
                      result, finished_at)
OVERRIDING SYSTEM VALUE
SELECT planned.id, planned.id, p.version, CASE WHEN accepted THEN 'accepted' ELSE 'wrong_answer' END,
       CASE WHEN accepted THEN time_ns END, accepted, 1, '{}', now()
FROM planned JOIN problems p ON p.id = problem_id ORDER BY n;

SELECT setval(pg_get_serial_sequence(name, 'id'), :base + :count)
FROM unnest(ARRAY['submissions', 'judgings']) name;
