// Same-ID response ordering. The claims are about one arbitrary slot.
module proof #(`PARAMETERS) (
  input wire clk, valid, last, taken, any_response, input wire [15:0] any_slot,
  input wire [SLOT-1:0] any_asking, any_responding, input wire [TAG-1:0] tag
);
  wire rst, ready, offered, idle;
  wire [15:0] slot;
  wire [TAG-1:0] response_tag;
  reg [COUNT-1:0] in_flight = 0;
  reg [TAG-1:0] shared = 0;
  reset start (clk, rst);
  any_of #(SLOTS) slots (clk, rst, any_slot, slot);

  given #("only a request in flight is answered") rule (clk);
  wire [SLOT-1:0] asking = any_asking & SLOTS - 1, responding = any_responding & SLOTS - 1;
  wire responded = any_response && (responding != slot || in_flight != 0);

  `BLOCK block (
    `CLOCKING, .valid_i(valid), .ready_o(ready), .last_i(last), .slot_i(asking), .tag_i(tag),
    .valid_o(offered), .ready_i(taken), .responded_i(responded), .response_slot_i(responding),
    .response_tag_o(response_tag), .idle_o(idle)
  );

  wire sent = ready && last && asking == slot, ends = responded && responding == slot;
  always @(posedge clk) if (!rst) begin
    in_flight <= in_flight + sent - ends;
    if (sent) shared <= tag;
  end

  wire fits = in_flight == 0 || (tag == shared && ~&in_flight);
  holds #("a request passes just when its slot is empty, or has room and the same tag")
    passes (clk, rst, (asking != slot || offered == (valid && fits)) && ready == (offered && taken));
  holds #("a response gets its request's tag") tagged_right (clk, rst, !ends || response_tag == shared);
  holds #("it is not idle with a request in flight") busy (clk, rst, !idle || in_flight == 0);
  happens #("a request is answered") answers (clk, rst, ends && |response_tag);
endmodule
