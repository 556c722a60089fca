---- MODULE WarmUp ----
\* Checked once, to record which classes a typical run loads. It must end in a liveness violation.
EXTENDS Integers, Sequences, FiniteSets, TLC
CONSTANT Clients

(* --algorithm WarmUp
variables queue = <<>>, served = [c \in Clients |-> 0], last = [who |-> "nobody"];

define
  Bounded == Len(queue) <= Cardinality(Clients) /\ served \in [Clients -> 0..1]
  Drains == queue # <<>> ~> queue = <<>>
end define;

macro join(c) begin queue := Append(queue, c); end macro;

fair process Client \in Clients
begin
  Ask:
    while TRUE do
      either join(self); or goto Ask; end either;
  Wait:
      await Head(queue) = self;
      with next \in {n \in 0..1 : n # served[self]} do served[self] := next; end with;
      if served[self] > 0 then last.who := "somebody"; else skip; end if;
      assert \E c \in DOMAIN served : c = self;
      queue := Tail(queue);
    end while;
end process;
end algorithm; *)
====
