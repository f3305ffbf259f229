disable: [sharedmutation]
scopes: [storefront]
forbidden: [Product.Margin]
versions: [Edition]
stores:
  - signature: example.com/adoption/kv.Client.Park(_, key, value)
    op: set
    remote: true
modules: [example.com/cachelib]
exclude: [legacy]
