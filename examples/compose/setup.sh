#!/bin/sh
# Creates the bucket "lake" in MinIO and the catalog "lake" in Polaris. It may be run again.
set -eu

# Sends a request, and prints the answer. 409 says that the thing is there already.
send() {
  status=$(curl -sS -o /tmp/answer -w '%{http_code}' "$@")
  case $status in
    2?? | 409) cat /tmp/answer ;;
    *) echo "HTTP $status: $(cat /tmp/answer)" >&2 && return 1 ;;
  esac
}

send -X PUT --aws-sigv4 aws:amz:us-east-1:s3 -u "$S3_USER:$S3_PASSWORD" http://minio:9000/lake >/dev/null

answer=$(send -u "$POLARIS_CREDENTIAL" -d grant_type=client_credentials -d scope=PRINCIPAL_ROLE:ALL \
  http://polaris:8181/api/catalog/v1/oauth/tokens)
token=${answer#*\"access_token\":\"}
token=${token%%\"*}

manage() {
  send -X "$1" -H "Authorization: Bearer $token" --json "$3" "http://polaris:8181/api/management/v1/$2" >/dev/null
}

# Clients on the host are sent to "endpoint", and Polaris itself uses "endpointInternal".
manage POST catalogs '{"catalog": {
  "name": "lake",
  "type": "INTERNAL",
  "properties": {"default-base-location": "s3://lake"},
  "storageConfigInfo": {
    "storageType": "S3",
    "allowedLocations": ["s3://lake"],
    "endpoint": "http://127.0.0.1:9000",
    "endpointInternal": "http://minio:9000",
    "pathStyleAccess": true,
    "region": "us-east-1"}}}'
manage PUT catalogs/lake/catalog-roles/catalog_admin/grants \
  '{"grant": {"type": "catalog", "privilege": "CATALOG_MANAGE_CONTENT"}}'

echo "The servers are ready."
