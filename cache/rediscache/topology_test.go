//go:build unix

package rediscache_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/cachevet/cachevet/cache/internal/servers"
)

const quickSync = "repl-diskless-sync-delay 0"

// A topology is a running deployment of Redis.
type topology struct {
	options redis.UniversalOptions
	// primary holds the article cache's stream.
	primary *servers.Redis
	// replica is the primary's, in a cluster.
	replica *servers.Redis
	// failOver, if set, kills the primary and returns when its replica has taken over.
	failOver func()
}

func startSingle(t *testing.T) topology {
	t.Helper()
	server, _ := startOne(t)
	return topology{options: redis.UniversalOptions{Addrs: []string{server.Addr()}}, primary: server}
}

func startSentinel(t *testing.T) topology {
	t.Helper()
	primary, _ := startOne(t, quickSync)
	replica, replicaClient := startOne(t, "replicaof 127.0.0.1 "+primary.Port)
	eventually(t, "the replica is in sync", func() bool { return infoHas(t, replicaClient, "master_link_status:up") })
	sentinel := servers.RedisFor(t, servers.StartSentinel,
		"sentinel monitor main 127.0.0.1 "+primary.Port+" 1", "sentinel failover-timeout main 2000")
	admin := redis.NewSentinelClient(&redis.Options{Addr: sentinel.Addr()})
	t.Cleanup(func() { must(t, admin.Close()) })
	return topology{
		options: redis.UniversalOptions{Addrs: []string{sentinel.Addr()}, MasterName: "main"},
		primary: primary,
		failOver: func() {
			eventually(t, "the sentinel knows the replica", func() bool { return len(admin.Replicas(t.Context(), "main").Val()) > 0 })
			primary.Kill()
			eventually(t, "the sentinel names the replica", func() bool {
				// The order is given by hand, because a sentinel on a busy machine
				// holds back its own for half a minute. It is refused while one runs.
				if slices.Contains(admin.GetMasterAddrByName(t.Context(), "main").Val(), replica.Port) {
					return true
				}
				admin.Failover(t.Context(), "main")
				return false
			})
		},
	}
}

// startCluster starts three primaries, and a replica of the one with the stream.
func startCluster(t *testing.T) topology {
	t.Helper()
	const slots, primaries = 16384, 3
	var (
		ctx     = t.Context()
		nodes   []*servers.Redis
		clients []redis.UniversalClient
		top     topology
	)
	for i := range primaries + 1 {
		node := servers.RedisFor(t, servers.StartClusterNode, quickSync, "repl-ping-replica-period 1")
		client := connectTo(t, node)
		must(t, client.Do(ctx, "cluster", "set-config-epoch", i+1).Err())
		if i < primaries {
			must(t, client.ClusterAddSlotsRange(ctx, i*slots/primaries, (i+1)*slots/primaries-1).Err())
		}
		for _, other := range nodes {
			must(t, client.Do(ctx, "cluster", "meet", "127.0.0.1", other.Port, other.BusPort).Err())
		}
		nodes, clients = append(nodes, node), append(clients, client)
		top.options.Addrs = append(top.options.Addrs, node.Addr())
	}
	owner, replica := clients[0].ClusterKeySlot(ctx, stream).Val()*primaries/slots, clients[primaries]
	for _, client := range clients {
		eventually(t, "the cluster is up", func() bool { return strings.Contains(client.ClusterInfo(ctx).Val(), "cluster_state:ok") })
	}
	must(t, replica.ClusterReplicate(ctx, clients[owner].ClusterMyID(ctx).Val()).Err())
	top.primary, top.replica = nodes[owner], nodes[primaries]
	top.failOver = func() {
		top.primary.Kill()
		must(t, replica.Do(ctx, "cluster", "failover", "takeover").Err())
	}
	return top
}
