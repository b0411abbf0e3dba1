FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X main.stampedVersion=$VERSION" -o /out/bin/ ./cmd/toolfence \
 && install -D -m 644 LICENSE /out/share/doc/toolfence/LICENSE \
 && go run ./tools/release/notices /out/share/doc/toolfence/NOTICES.txt

# docker build --target valgrind: for memcheck, with a compiler, since Valgrind needs a Linux build of the program.
FROM debian:stable-slim AS valgrind
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates valgrind gcc libc6-dev \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --create-home --uid 10001 toolfence
COPY --from=build /out /usr/local
USER 10001
WORKDIR /work
ENTRYPOINT ["toolfence"]

# The default: the binary, CA certificates and a shell.
FROM alpine:3
RUN adduser -D -u 10001 toolfence
COPY --from=build /out /usr/local
USER 10001
WORKDIR /work
ENTRYPOINT ["toolfence"]
