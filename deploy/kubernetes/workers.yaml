# Workers for a server that runs anywhere. Each pod gets one card from AMD's device plugin.
#
#   kubectl apply -f workers.yaml
#   kubectl -n wavejudge create secret generic worker-token --from-file=token=FILE
#
# Set the server's address, the image and the number of cards below. Each node needs the udev rule
# 70-wavejudge-cards.rules, or the pod cannot open its card.
# It needs Kubernetes 1.33 or later, for user namespaces and procMount.
apiVersion: v1
kind: Namespace
metadata:
  name: wavejudge
  labels:
    # The stricter levels forbid what a nested sandbox needs; see securityContext.
    pod-security.kubernetes.io/enforce: privileged
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: worker
  namespace: wavejudge
data:
  WAVEJUDGE_SERVER: https://judge.example.org
  WAVEJUDGE_DEVICE: hip
  WAVEJUDGE_JOBS: "4"
  WAVEJUDGE_WORKER_TOKEN_FILE: /run/secrets/wavejudge/token
---
# A StatefulSet, because a worker is known to the server by its host's name.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: worker
  namespace: wavejudge
spec:
  replicas: 1
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      app.kubernetes.io/name: wavejudge-worker
  template:
    metadata:
      labels:
        app.kubernetes.io/name: wavejudge-worker
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      hostUsers: false
      terminationGracePeriodSeconds: 600 # SIGTERM finishes the jobs in hand
      tolerations:
        - key: amd.com/gpu
          operator: Exists
          effect: NoSchedule
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
      containers:
        - name: worker
          image: wavejudge:rocm
          args: [wavejudge, worker]
          envFrom:
            - configMapRef:
                name: worker
          resources:
            requests:
              cpu: "4"
              memory: 12Gi
            limits:
              amd.com/gpu: 1
              memory: 12Gi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
            # bubblewrap makes namespaces and mounts /proc, which the default profiles deny.
            procMount: Unmasked
            seccompProfile:
              type: Unconfined
            appArmorProfile:
              type: Unconfined
          volumeMounts:
            - {name: token, mountPath: /run/secrets/wavejudge, readOnly: true}
            - {name: cache, mountPath: /var/cache/wavejudge}
            - {name: scratch, mountPath: /tmp}
      volumes:
        - name: token
          secret: {secretName: worker-token, defaultMode: 0440}
        - name: cache
          emptyDir: {sizeLimit: 4Gi}
        - name: scratch
          emptyDir: {sizeLimit: 1Gi}
---
# Workers only call out.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: no-ingress
  namespace: wavejudge
spec:
  podSelector: {}
  policyTypes: [Ingress]
