# beamgauge profile /shared/data -o /shared/results --config configs/dask.yaml
runner: DaskRunner
beam:
  # Without this line, worker processes start on this machine.
  dask_client_address: tcp://localhost:8786
  # How many read at once. The default is the cluster's threads when the job starts.
  # dask_npartitions: 64
