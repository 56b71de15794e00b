# docs/contributing.md says how to make a release.
name: release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: read

concurrency: release

jobs:
  check:
    runs-on: ubuntu-24.04
    container: node:26-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: The tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      # Git does not read a clone of another user's, and the container runs as root.
      - run: chown -R root . && .ci/run --without-node

  # The tests with real Pods. .ci/test-node needs cgroup v1, which these runners do not have.
  pods:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    env:
      KUBECONFIG: /tmp/kind.kubeconfig
      CHROMIUM: /usr/bin/google-chrome # The runner's own. kind pulls Traefik's image from Docker Hub.
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 26
      - uses: azure/setup-helm@v4
        with:
          version: v4.0.0 # Helm 3 does not wait for custom resources.
      - uses: helm/kind-action@v1
        with:
          cluster_name: kind
          version: v0.30.0
          node_image: kindest/node:v1.34.0
      - name: Build the image and load it
        run: |
          image="cronresource:$(node -p 'require("./package.json").version')"
          docker build --tag "$image" .
          kind load docker-image "$image"
      - run: npm ci
      - run: npm run test:node

  publish:
    needs: [check, pods]
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    environment: release
    permissions:
      contents: write
      packages: write
      id-token: write # For npm's provenance.
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 26
          registry-url: https://registry.npmjs.org
      - uses: azure/setup-helm@v4
      - uses: docker/setup-buildx-action@v3

      - name: Pack
        run: |
          # A registry takes no capitals.
          image="ghcr.io/${GITHUB_REPOSITORY,,}"
          printf 'IMAGE=%s\nVERSION=%s\n' "$image" "${GITHUB_REF_NAME#v}" >>"$GITHUB_ENV"
          npm ci --ignore-scripts
          .ci/pack-release "$image" "$RUNNER_TEMP/release"

      - name: Log in
        env:
          TOKEN: ${{ github.token }}
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          helm registry login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"

      - name: Publish the image
        run: |
          docker buildx build --platform linux/amd64,linux/arm64 --tag "$IMAGE:$VERSION" --push \
            --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" \
            --label "org.opencontainers.image.revision=$GITHUB_SHA" \
            --label "org.opencontainers.image.version=$VERSION" .

      - name: Publish the chart
        run: helm push "$RUNNER_TEMP/release/cronresource-chart-$VERSION.tgz" "oci://${IMAGE%/*}/charts"

      - name: Publish the package, the chart and the manifests as a release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" "$RUNNER_TEMP"/release/* --verify-tag --generate-notes

      - name: Publish the package to npm
        env:
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          if [[ $(npm pkg get private) == true ]]; then
            echo '::notice::Not published to npm, since package.json says "private".'
          else
            npm publish "$RUNNER_TEMP/release/cronresource-$VERSION.tgz" --provenance --access public
          fi
