// Same-ID response ordering. The claims are about one arbitrary slot.
module proof #(`PARAMETERS) (
  input wire clk, valid, is_local, any_done, any_response, input wire [15:0] any_slot,
  input wire [SLOT-1:0] any_asking, any_responding, input wire [TAG-1:0] tag
);
  wire rst, admitted, refused, was_free, was_valid, was_local, was_mine, was_idle;
  wire [1:0] verdict;
  wire [15:0] slot;
  wire [TAG-1:0] old_tag;
  reg [COUNT:0] in_flight = 0;
  reg [TAG-1:0] shared = 0;
  reset start (clk, rst);
  any_of #(SLOTS) slots (clk, rst, any_slot, slot);

  given #("only a request that was admitted, in an earlier cycle, is answered or leaves") rule (clk);
  wire [SLOT-1:0] asking = any_asking & SLOTS - 1, responding = any_responding & SLOTS - 1;
  wire responded = any_response && (responding != slot || in_flight != 0);
  wire done = any_done && (admitted || refused);

  `BLOCK block (
    `CLOCKING, .valid_i(valid), .slot_i(asking), .tag_i(tag), .local_i(is_local), .admitted_o(admitted),
    .refused_o(refused), .done_i(done), .responded_i(responded), .response_slot_i(responding)
  );

  wire sent = was_free && admitted && was_mine, ends = responded && responding == slot;
  wire is_idle = in_flight == 0 && !sent;
  past #(TAG + 7) earlier (
    clk, rst,
    {done || !(admitted || refused), valid, is_local, asking == slot, is_idle, tag, admitted, refused},
    {was_free, was_valid, was_local, was_mine, was_idle, old_tag, verdict}
  );
  always @(posedge clk) if (!rst) begin
    in_flight <= in_flight + sent - ends;
    if (sent) shared <= old_tag;
  end

  holds #("all of a slot's requests in flight have the same tag")
    same (clk, rst, !sent || in_flight == 0 || old_tag == shared);
  holds #("a slot never overflows") fits (clk, rst, in_flight <= 1 << COUNT);
  holds #("a request for an empty slot is admitted at once")
    admits (clk, rst, !(was_free && was_valid && !was_local && was_mine && was_idle) || admitted);
  holds #("a request is answered locally only after all earlier ones")
    waits (clk, rst, !(was_free && refused) || (was_valid && was_local && was_idle));
  holds #("a verdict is of a request, and stays until that leaves") stays (
    clk, rst, was_free ? !admitted || (was_valid && !was_local) : {admitted, refused} == verdict
  );
  happens #("a second request joins a slot") joins (clk, rst, sent && in_flight != 0);
  happens #("a request is refused") refuses (clk, rst, refused);
endmodule
