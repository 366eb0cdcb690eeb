# From the repository's root: docker compose -f docker/compose.yaml up --wait
name: understudy

services:
  understudy:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    image: understudy
    pull_policy: build
    ports:
      - 127.0.0.1:4566:4566 # The server checks no credentials, so keep it to this machine.
    environment:
      UNDERSTUDY_DB: /data/understudy.db
    volumes:
      - state:/data
    read_only: true
    cap_drop: [ALL]

volumes:
  state:
