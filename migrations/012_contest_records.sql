-- Each result keeps the roofline that scored it, and a contest knows the accounts that it made.

ALTER TABLE final_entries ADD roofline_ns double precision;
UPDATE final_entries f SET roofline_ns = cp.final_roofline_ns
FROM submissions s JOIN contest_problems cp USING (contest_id, problem_id)
WHERE s.id = f.submission_id;
ALTER TABLE contest_problems DROP final_roofline_ns;

CREATE INDEX submissions_in_contest_order ON submissions (contest_id, id)
    WHERE contest_id IS NOT NULL;

-- Entries whose result another version of their problem, or of the harness, might change. A source
-- that is empty went with its author's account, and cannot be judged again.
CREATE VIEW outdated_entries AS
SELECT s.id, s.contest_id
FROM submissions s
JOIN teams t ON t.id = s.team_id
JOIN judgings j ON j.id = s.judging_id
JOIN problems p ON p.id = s.problem_id
JOIN devices d ON d.model = s.device_model
WHERE s.mode <> 'sample' AND t.virtual_start IS NULL AND NOT t.disqualified
  AND j.verdict <> 'judge_error' AND s.source <> ''
  AND (j.problem_version, j.harness_version) <> (p.version, d.harness_version);

-- An account that an import made. Once its password is another, it is its owner's alone.
CREATE TABLE contest_accounts (
    user_id bigint PRIMARY KEY REFERENCES users,
    contest_id bigint NOT NULL REFERENCES contests ON DELETE CASCADE,
    password_digest bytea NOT NULL -- the SHA-256 of the password_hash that the contest gave it
);
CREATE INDEX contest_accounts_by_contest ON contest_accounts (contest_id);

-- An import made its accounts and its entry in the audit log in one transaction, so at one instant.
INSERT INTO contest_accounts
SELECT DISTINCT ON (u.id) u.id, c.id, sha256(convert_to(u.password_hash, 'UTF8'))
FROM audit_log import JOIN contests c ON c.id = import.contest_id
JOIN users u ON u.created_at = import.created_at
WHERE import.action = 'contest.import' AND NOT u.deleted AND NOT EXISTS
    (SELECT FROM audit_log later WHERE later.action LIKE 'user.%password'
                                   AND lower(later.subject) = lower(u.username));
