// Holds a tag for each outstanding request, where only responses with the same key come in order.
// Entries shift up into gaps, so they stay sorted by age, and a response takes the oldest match.
//
// With PIECES, a tag's lowest bit marks the final piece of a write burst. An earlier piece that fails
// stays in the table, and hands its error to the next response with its key.
module <{ style.prefix }>_id_table #(
  parameter KEY = 1,
  parameter TAG = 1,
  parameter DEPTH = 2,  // at least 2
  parameter PIECES = 0
) (
  input  wire           clk_i,
  input  wire           <{ style.reset }>,
  input  wire           valid_i,
  output wire           ready_o,
  input  wire           last_i,
  input  wire [KEY-1:0] key_i,
  input  wire [TAG-1:0] tag_i,
  output wire           valid_o,
  input  wire           ready_i,
  input  wire           responded_i,  // a response's last beat is taken
  input  wire [KEY-1:0] response_key_i,
  input  wire [1:0]     resp_i,
  output wire [TAG-1:0] tag_o,
  output wire [1:0]     resp_o
);

  reg [DEPTH-1:0] used_q, failed_q, decerr_q;

  wire [DEPTH-1:0] same_key, waiting_by_age, oldest;
  wire [DEPTH-1:0] oldest_by_age = waiting_by_age & -waiting_by_age;
  wire [DEPTH-1:0] failures = PIECES != 0 ? same_key & failed_q : {DEPTH{1'b0}};
  wire has_room = ~&used_q;
  wire stays = PIECES != 0 && resp_o[1] && !tag_o[0];

  // Entry 0 is the newest. Each entry up to the lowest gap takes the one below it.
  wire [DEPTH-1:0] moves = (used_q ^ (used_q + 1'b1)) & {DEPTH{has_room}};
  wire [DEPTH-1:0] answered = oldest & {DEPTH{responded_i}};
  wire [DEPTH-1:0] used = used_q & ~(answered & {DEPTH{~stays}}) & ~(failures & {DEPTH{responded_i}});
  wire [DEPTH-1:0] failed = failed_q | answered;
  wire [DEPTH-1:0] decerr = decerr_q | (answered & {DEPTH{resp_o[0]}});

  assign valid_o = valid_i & has_room;
  assign ready_o = valid_o & ready_i;
  assign resp_o = resp_i | {|failures, |(failures & decerr_q)};

  genvar k;
  generate
    for (k = 0; k < DEPTH; k = k + 1) begin : entries
      reg [KEY-1:0] key_q;
      reg [TAG-1:0] tag_q;

      wire [KEY+TAG-1:0] below;
      wire [TAG-1:0] found_below;
      wire [TAG-1:0] found = found_below | (oldest[k] ? tag_q : {TAG{1'b0}});

      if (k == 0) begin : newest
        assign {below, found_below} = {key_i, tag_i, {TAG{1'b0}}};
      end else begin : older
        assign {below, found_below} = {entries[k-1].key_q, entries[k-1].tag_q, entries[k-1].found};
      end

      assign same_key[k] = used_q[k] && key_q == response_key_i;
      assign waiting_by_age[DEPTH-1-k] = same_key[k] & ~failures[k];
      assign oldest[k] = oldest_by_age[DEPTH-1-k];

      always @(posedge clk_i) begin
        if (moves[k]) {key_q, tag_q} <= below;
      end
    end
  endgenerate

  assign tag_o = entries[DEPTH-1].found;

  always @(posedge clk_i) begin
    failed_q <= (moves & (failed << 1)) | (~moves & failed);
    decerr_q <= (moves & (decerr << 1)) | (~moves & decerr);
  end

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) used_q <= {DEPTH{1'b0}};
    else used_q <= (moves & {used[DEPTH-2:0], ready_o & last_i}) | (~moves & used);
  end

endmodule
