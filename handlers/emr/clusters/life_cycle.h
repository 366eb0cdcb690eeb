/* A cluster's life on the clock. Each function saves the cluster. */
#pragma once

#include "handlers/emr/clusters/cluster.h"

void cluster_begin_launch(struct request *req, struct resource *cluster);
void cluster_advance(struct request *req, struct resource *cluster);
/* Decides a launch that was being held open, now that somebody looks at the cluster. */
void cluster_observe(struct request *req, struct resource *cluster);

/* After any change to its steps or settings: starts what can start, and works out when it ends. */
void cluster_carry_on(struct request *req, struct resource *cluster);
/* The same, with the idle timeout counted afresh. */
void cluster_restart_idle_time(struct request *req, struct resource *cluster);
/* `code` is a ClusterStateChangeReasonCode. It decides whether the end is "with errors". */
void cluster_shut_down(struct request *req, struct resource *cluster, const char *code,
                       const char *message);
