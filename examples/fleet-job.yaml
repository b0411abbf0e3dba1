# When the job is done: toolfence report /data/shard-*.json
apiVersion: batch/v1
kind: Job
metadata:
  name: toolfence
spec:
  completionMode: Indexed
  completions: 3
  parallelism: 3
  template:
    spec:
      restartPolicy: Never
      securityContext: {runAsNonRoot: true, fsGroup: 10001}
      containers:
        - name: scan
          image: registry.example/toolfence # built from the Dockerfile, and pushed to your own registry
          command: [sh, -c]
          # Kubernetes counts from 0, and shards from 1. Findings are no reason to run a pod again.
          args:
            - |
              shard=$((JOB_COMPLETION_INDEX + 1))
              rm -f "/data/shard-$shard.json"
              toolfence --targets /data/servers.txt --shard "$shard/3" --baseline-dir /data/baselines --json -o "/data/shard-$shard.json"
              test -s "/data/shard-$shard.json"
          volumeMounts:
            - {name: data, mountPath: /data}
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: toolfence} # ReadWriteMany
