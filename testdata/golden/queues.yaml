orders.ts:
  orders:
    props:
      name: orders-dev
      retentionSeconds: 345600
shards.ts:
  shards:
    - props:
        name: shard-0
    - props:
        name: shard-1
