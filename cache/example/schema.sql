-- No table has a version column, and no write tells the cache.
CREATE TABLE authors (
	id   serial PRIMARY KEY,
	name text NOT NULL
);
CREATE TABLE articles (
	id           serial PRIMARY KEY,
	tenant       text NOT NULL,
	slug         text NOT NULL,
	title        text NOT NULL,
	body         text NOT NULL,
	editor_note  text NOT NULL DEFAULT '',
	members_only boolean NOT NULL DEFAULT false,
	author_id    integer NOT NULL REFERENCES authors,
	UNIQUE (tenant, slug)
);
CREATE INDEX ON articles (tenant, id);
CREATE TABLE members (
	tenant  text,
	user_id text,
	PRIMARY KEY (tenant, user_id)
);

INSERT INTO authors (name) VALUES ('Docs team');
INSERT INTO articles (tenant, slug, title, body, members_only, author_id) VALUES
	('acme', 'start', 'Getting started', 'Install it.', false, 1),
	('acme', 'tuning', 'Tuning', 'Measure first.', true, 1),
	('acme', 'faq', 'Questions', 'Ask away.', false, 1),
	('globex', 'start', 'Welcome', 'Sign in.', false, 1);
INSERT INTO members VALUES ('acme', 'user-1'), ('acme', 'user-2');
