package org.semiflow.structural;

import java.util.BitSet;
import java.util.Set;
import org.jgrapht.Graph;
import org.jgrapht.alg.connectivity.KosarajuStrongConnectivityInspector;
import org.jgrapht.graph.DefaultDirectedGraph;
import org.jgrapht.graph.EdgeReversedGraph;
import org.jgrapht.traverse.BreadthFirstIterator;
import org.semiflow.net.ArcKind;
import org.semiflow.net.Effort;
import org.semiflow.net.Net;
import org.semiflow.net.SparseVector;

/**
 * The input, output and read arcs of a net as a graph; a read arc leads both ways. Vertex p is
 * place p, and the transitions follow.
 */
final class FlowGraph {
  private static final int ARC_COST = 40;

  private final Graph<Integer, Integer> graph = new DefaultDirectedGraph<>(null, null, false);
  private final Effort effort;
  private int edges;

  FlowGraph(Net net, Effort effort) {
    this.effort = effort;
    for (int v = 0; v < net.placeCount() + net.transitionCount(); v++) {
      graph.addVertex(v);
      effort.spend(ARC_COST);
    }
    for (int t = 0; t < net.transitionCount(); t++) {
      SparseVector reads = net.arcs(ArcKind.READ, t);
      for (int p : net.inputs(t).support()) {
        connect(p, net.placeCount() + t);
      }
      for (int p : net.outputs(t).support()) {
        connect(net.placeCount() + t, p);
      }
      for (int p : reads.support()) {
        connect(p, net.placeCount() + t);
        connect(net.placeCount() + t, p);
      }
    }
  }

  private void connect(int from, int to) {
    graph.addEdge(from, to, edges++);
    effort.spend(ARC_COST);
  }

  /** For each vertex, the number of its strongly connected component. They count from 0. */
  int[] components() {
    int[] numbers = new int[graph.vertexSet().size()];
    int number = 0;
    effort.spend((long) ARC_COST * edges);
    for (Set<Integer> component :
        new KosarajuStrongConnectivityInspector<>(graph).stronglyConnectedSets()) {
      for (int vertex : component) {
        numbers[vertex] = number;
      }
      number++;
    }
    return numbers;
  }

  /** The vertices on a path from one of the given ones, which are included. */
  BitSet after(BitSet vertices) {
    return reach(graph, vertices);
  }

  /** The vertices on a path to one of the given ones, which are included. */
  BitSet before(BitSet vertices) {
    return reach(new EdgeReversedGraph<>(graph), vertices);
  }

  private BitSet reach(Graph<Integer, Integer> directed, BitSet starts) {
    BitSet reached = new BitSet();
    if (!starts.isEmpty()) {
      new BreadthFirstIterator<>(directed, starts.stream().boxed().toList())
          .forEachRemaining(
              vertex -> {
                reached.set(vertex);
                effort.spend((long) ARC_COST * directed.outDegreeOf(vertex));
              });
    }
    return reached;
  }
}
