package spind;

import java.util.Arrays;

/** A directed graph whose nodes get their edges in the order of their numbers. */
final class Graph {
    private int[] starts = new int[64], targets = new int[64];
    private int finished, edges;

    void addEdge(int target) {
        if (edges == targets.length)
            targets = Arrays.copyOf(targets, 2 * edges);
        targets[edges++] = target;
    }

    /** The edges since the last call are those of the next node. */
    void finishNode() {
        if (++finished == starts.length)
            starts = Arrays.copyOf(starts, 2 * finished);
        starts[finished] = edges;
    }

    int finished() {
        return finished;
    }

    /** A node's edges are those from its start to that of the next node. */
    int start(int node) {
        return starts[Math.min(node, finished)];
    }

    int target(int edge) {
        return targets[edge];
    }

    /** For each node, a node of its strongly connected component. Tarjan's, without recursion. */
    int[] components(int nodes) {
        int[] order = new int[nodes], low = new int[nodes], next = new int[nodes];
        int[] path = new int[nodes], open = new int[nodes], component = new int[nodes];
        Arrays.fill(component, -1);
        int met = 0, opened = 0;
        for (int root = 0; root < nodes; root++) {
            int depth = order[root] == 0 ? 1 : 0;
            for (path[0] = root; depth > 0;) {
                int node = path[depth - 1];
                if (order[node] == 0) {
                    low[node] = order[node] = ++met;
                    next[node] = start(node);
                    open[opened++] = node;
                }
                if (next[node] < start(node + 1)) {
                    int target = targets[next[node]++];
                    if (order[target] == 0)
                        path[depth++] = target;
                    else if (component[target] < 0)
                        low[node] = Math.min(low[node], order[target]);
                    continue;
                }
                while (low[node] == order[node] && component[node] < 0)
                    component[open[--opened]] = node;
                if (--depth > 0)
                    low[path[depth - 1]] = Math.min(low[path[depth - 1]], low[node]);
            }
        }
        return component;
    }
}
