# From the repository's root: docker build -f docker/Dockerfile -t understudy .
FROM debian:12-slim AS build
WORKDIR /source
COPY . .
RUN scripts/run --version && docker/assemble-root build/understudy /image

FROM scratch
COPY --from=build /image /
USER 65534:65534
WORKDIR /data
VOLUME /data
# A variable, so that it holds whatever the command line, and the health check sees it too.
ENV UNDERSTUDY_HOST=0.0.0.0
EXPOSE 4566
HEALTHCHECK --interval=5s --timeout=5s CMD ["/usr/bin/understudy", "health"]
ENTRYPOINT ["/usr/bin/understudy"]
CMD ["serve"]
