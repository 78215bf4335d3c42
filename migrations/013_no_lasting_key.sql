-- Every run has a key of its own, so the site keeps no secret for modelled runs.
ALTER TABLE site DROP COLUMN model_secret;
