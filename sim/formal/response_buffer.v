// The room that is reserved for responses.
module proof #(`PARAMETERS) (
  input wire clk, valid, last, taken, any_response, response_taken, input wire [15:0] any_place,
  input wire [BITS-1:0] len, input wire [WIDTH-1:0] response
);
  wire rst, ready, offered, answers, empty;
  wire [WIDTH-1:0] head;
  // The beats that were asked for and have not arrived, and those that have not left.
  reg [BITS:0] awaited = 0, reserved = 0;
  reset start (clk, rst);

  given #("no more beats arrive than were asked for") rule (clk);
  wire arrives = any_response && awaited != 0, leaves = answers && response_taken;

  `BLOCK block (
    `CLOCKING, .valid_i(valid), .ready_o(ready), .last_i(last), .len_i(len), .valid_o(offered),
    .ready_i(taken), .response_valid_i(arrives), .response_i(response), .response_valid_o(answers),
    .response_ready_i(response_taken), .response_o(head)
  );

  wire [BITS:0] asked = ready && last ? len + 1 : 0;
  always @(posedge clk) if (!rst) {awaited, reserved} <= {awaited + asked - arrives, reserved + asked - leaves};

  in_order #(WIDTH, 1 << BITS) beats (clk, rst, any_place, arrives, response, answers, leaves, head, empty);
  holds #("a request passes just when all of its response has room")
    passes (clk, rst, offered == (valid && reserved + len < 1 << BITS) && ready == (offered && taken));
  holds #("it offers whenever it holds a beat") offers (clk, rst, answers == !empty);
endmodule
