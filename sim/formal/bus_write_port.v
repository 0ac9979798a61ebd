// A manager's W handshake and B channel on a shared bus.
module proof #(`PARAMETERS) (
  input wire clk, any_start, any_empty, wvalid, wlast, has_room, bready, input wire [ID-1:0] id,
  input wire [S-1:0] any_target, any_bvalid, input wire [2*S-1:0] bresps
);
  wire rst, wready, offered, bvalid;
  wire [ID-1:0] bid;
  wire [1:0] bresp;
  reg active = 0, is_open = 0, is_answered = 0, is_empty = 0;
  reg [S-1:0] link = 0;
  reg [ID-1:0] asked_id = 0;
  reg [1:0] expected = 0;
  reset start (clk, rst);

  given #("the allocator keeps its promises, and a subordinate answers once, after the last beat") rule (clk);
  wire starts = any_start && !active, empty = any_empty && !any_target;
  wire [S-1:0] bvalids = any_bvalid & (is_open || is_answered ? ~link : {S{1'b1}});

  `BLOCK block (
    `CLOCKING, .starts_i(starts), .active_i(active), .link_i(link), .id_i(id), .empty_i(empty),
    .wvalid_i(wvalid), .wready_o(wready), .wlast_i(wlast), .wvalid_o(offered), .wready_i(has_room),
    .bvalid_i(bvalids), .bresp_i(bresps), .bvalid_o(bvalid), .bready_i(bready), .bid_o(bid), .bresp_o(bresp)
  );

  always @(posedge clk) if (!rst) begin : model
    integer k;
    if (starts) {active, is_open, is_empty, asked_id, link} <= {1'b1, BURSTS != 0, empty, id, any_target & -any_target};
    if (wvalid && wready && wlast) is_open <= 0;
    if (is_answered) {active, is_answered, link} <= {!bready, !bready, {S{1'b0}}};
    else if (active && !is_open && !link) {is_answered, expected} <= {1'b1, is_empty ? 2'd0 : 2'd3};
    for (k = 0; k < S; k = k + 1) if (link[k] && bvalids[k]) {is_answered, expected} <= {1'b1, bresps[2*k +: 2]};
  end

  holds #("beats pass from a write's grant to its last beat, and at no other time")
    passes (clk, rst, {offered, wready} == (is_open ? {wvalid, has_room} : 2'b00));
  holds #("a write is answered once, after its last beat, with its ID and its own response")
    answers (clk, rst, bvalid == is_answered && (!bvalid || {bid, bresp} == {asked_id, expected}));
  happens #("a subordinate's error comes back") fails (clk, rst, bvalid && bready && bresp == 2);
endmodule
