// The count of a queue's flits, for each kind of switching.
module proof #(`PARAMETERS) (input wire clk, any_push, any_last, any_pop, any_pop_last);
  wire rst, room, offer, next_offer, foretold, last, open;
  reg [$clog2(QUEUE_DEPTH + 1)-1:0] flits = 0, whole = 0;
  reset start (clk, rst);

  given #("flits come only while there is room, and only those that came leave") rule (clk);
  wire push = any_push && room, pop = any_pop && flits != 0;
  wire pop_last = pop && whole != 0 && (any_pop_last || whole == flits);
  packets #(LONGEST) lengths (.clk, .rst, .beat(push), .any_last, .last, .open);

  `BLOCK block (
    `CLOCKING, .push_i(push), .push_last_i(push && last), .pop_i(pop), .pop_last_i(pop_last),
    .room_o(room), .offer_o(offer), .next_offer_o(next_offer)
  );

  always @(posedge clk) if (!rst) begin
    flits <= flits + push - pop;
    whole <= whole + (push && last) - pop_last;
  end

  past forecast (clk, rst, next_offer, foretold);
  holds #("next_offer_o foretells offer_o") foretells (clk, rst, offer == foretold);
  holds #("it shows no room in a full queue") fits (clk, rst, !room || flits < QUEUE_DEPTH);
`ifdef IS_cut_through
  holds #("a packet begins just when the longest would fit, and then never waits for room")
    has_room (clk, rst, room == (open || flits + LONGEST <= QUEUE_DEPTH));
`else
  holds #("it shows room unless the queue is full") has_room (clk, rst, room || flits == QUEUE_DEPTH);
`endif
`ifdef IS_store_and_forward
  holds #("it offers just when a whole packet is in") offers (clk, rst, offer == (whole != 0));
`else
  holds #("it offers just when a flit is in") offers (clk, rst, offer == (flits != 0));
`endif
  happens #("an offered flit leaves") leaves (clk, rst, offer && pop);
endmodule
